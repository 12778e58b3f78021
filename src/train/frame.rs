//! Pieces of a file that is only appended to, so that a torn end can be told from damage.

use std::io::{self, BufRead};

use anyhow::{Result, bail};

/// The length, its complement and the checksum.
pub(super) const FRAME_BYTES: u64 = 8;

pub(super) fn framed(contents: &[u8]) -> Vec<u8> {
    let length = u16::try_from(contents.len()).expect("self-play ends a game long before");
    let lengths = [length, !length].map(u16::to_le_bytes);
    [lengths.as_flattened(), contents, &crc32fast::hash(contents).to_le_bytes()].concat()
}

/// `None` at the end, or at a last frame that was only partly written.
pub(super) fn read_frame(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let last_byte = match read_whole(input) {
        Ok(Ok(contents)) => return Ok(Some(contents)),
        Ok(Err(last_byte)) => last_byte,
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        Err(error) => return Err(error.into()),
    };
    // After a power cut, what never reached the device can read as zeros.
    for byte in std::iter::once(Ok(last_byte)).chain(io::Read::bytes(input)) {
        if byte? != 0 {
            bail!("it is damaged");
        }
    }
    Ok(None)
}

/// The contents, or the last byte of the check that failed.
fn read_whole(input: &mut impl BufRead) -> io::Result<Result<Vec<u8>, u8>> {
    let (mut lengths, mut checksum) = ([[0; 2]; 2], [0; 4]);
    input.read_exact(lengths.as_flattened_mut())?;
    let [length, complement] = lengths.map(u16::from_le_bytes);
    if length != !complement {
        return Ok(Err(lengths[1][1]));
    }
    let mut contents = vec![0; length.into()];
    input.read_exact(&mut contents)?;
    input.read_exact(&mut checksum)?;
    let is_sound = crc32fast::hash(&contents).to_le_bytes() == checksum;
    Ok(if is_sound { Ok(contents) } else { Err(checksum[3]) })
}
