use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// A user's file as valid UTF-8, without its byte-order mark.
pub(crate) fn decoded<R: Read>(input: R) -> impl BufRead + use<R> {
    let mut builder = DecodeReaderBytesBuilder::new();
    BufReader::new(builder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(input))
}
