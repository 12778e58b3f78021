//! Files named on the command line, where `-` is standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};

/// A second reader would find standard input empty, and take that for an empty file.
static IS_STDIN_TAKEN: AtomicBool = AtomicBool::new(false);

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What a message calls the file.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// An error names the file.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if is_stdin(path) {
        let was_taken = IS_STDIN_TAKEN.swap(true, Ordering::Relaxed);
        ensure!(!was_taken, "only one of the files can be - (standard input)");
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot open {}", name(path)))?))
}

/// The whole file. An error names it.
pub fn read(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = open(path)?.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes);
    let length = read.with_context(|| format!("cannot read {}", name(path)))?;
    ensure!(length as u64 <= max_bytes, "{} is larger than {} MiB", name(path), max_bytes >> 20);
    Ok(bytes)
}
