use std::error::Error;
use std::fs::File;
use std::path::Path;

use crate::rules::RuleSet;

pub(super) fn read_rule_set(path: &Path) -> Result<RuleSet, Box<dyn Error>> {
    // Opening a pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err("it is not a file".into());
    }
    Ok(RuleSet::read(File::open(path)?)?)
}
