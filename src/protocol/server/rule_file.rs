use std::error::Error;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::notation::decoded;
use crate::rules::RuleSet;

pub(super) fn read_rule_set(path: &Path) -> Result<RuleSet, Box<dyn Error>> {
    // Opening a pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err("it is not a file".into());
    }
    // A character more than is allowed, in any encoding, shows that a file is too long.
    let file = File::open(path)?.take(2 * RuleSet::MAX_FILE_BYTES as u64 + 4);
    Ok(RuleSet::from_toml(&io::read_to_string(decoded(file))?)?)
}
