use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Creates or replaces a file, which appears only once it is whole.
pub(crate) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // A link stays one: the file that it leads to is replaced.
    let target = path.canonicalize();
    let path = target.as_deref().unwrap_or(path);
    // An ordinary file rather than tempfile's own, which only its owner could read.
    let create = |draft: &Path| File::create_new(draft);
    let draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create)?;
    let mut out = BufWriter::new(draft.as_file());
    write(&mut out)?;
    out.into_inner()?.sync_all()?;
    Ok(draft.persist(path).map(drop)?)
}

/// Whether [`write_whole`] could put a file there: worth asking before hours of work.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("it names a folder"));
    }
    tempfile::tempfile_in(std::path::absolute(path)?.parent().unwrap_or(path)).map(drop)
}
