use std::io::{self, BufRead, Read};

use crate::protocol::command::MAX_LINE_BYTES;

/// Reads a line without its ending; `false` at the end of the input. Of a line that is too long,
/// only enough is kept to show that it is.
pub(super) fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    let limit = MAX_LINE_BYTES + "\r\n".len();
    line.clear();
    let length = input.take(limit as u64).read_until(b'\n', line)?;
    if line.pop_if(|last| *last == b'\n').is_some() {
        line.pop_if(|last| *last == b'\r');
    } else if length == limit {
        input.skip_until(b'\n')?;
    }
    if length > 0 {
        tracing::trace!("< {}", line.escape_ascii());
    }
    Ok(length > 0)
}
