use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Creates or replaces a file, which appears only once it is whole.
pub(crate) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // An ordinary file rather than tempfile's own, which only its owner could read.
    let create = |draft: &Path| File::create_new(draft);
    let draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create)?;
    let mut out = BufWriter::new(draft.as_file());
    write(&mut out)?;
    out.into_inner()?.sync_all()?;
    Ok(draft.persist(path).map(drop)?)
}
