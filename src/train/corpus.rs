//! A file of self-play games, which is also all the state that resuming needs.

use std::fs::{File, TryLockError};
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::frame::{FRAME_BYTES, framed, read_frame};
use super::recipe::Recipe;
use super::record::{Record, take};

const MAGIC: &[u8; 8] = b"ALQGAMES";
const VERSION: u16 = 1;

fn header(recipe: &Recipe) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), &framed(&recipe.encode())].concat()
}

pub(crate) struct Reader {
    pub recipe: Recipe,
    input: BufReader<File>,
    path: PathBuf,
    games: u64,
    /// The bytes up to the end of the last whole game.
    length: u64,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Reader> {
        let open = || -> Result<Reader> {
            // Opening a pipe would wait for a writer.
            ensure!(path.metadata()?.is_file(), "it is not a file");
            let (mut input, mut start) = (BufReader::new(File::open(path)?), Vec::new());
            input.by_ref().take(MAGIC.len() as u64 + 2).read_to_end(&mut start)?;
            let version = start.strip_prefix(MAGIC).and_then(|mut rest| take(&mut rest));
            let version =
                u16::from_le_bytes(version.context("it is not a file of self-play games")?);
            ensure!(
                version == VERSION,
                "its format is version {version}, and this program reads version {VERSION}"
            );
            let recipe = read_frame(&mut input)?.as_deref().and_then(Recipe::decode);
            let recipe = recipe.context("its header is damaged")?;
            Ok(Reader {
                recipe,
                input,
                path: path.to_owned(),
                games: 0,
                length: header(&recipe).len() as u64,
            })
        };
        open().with_context(|| format!("cannot read {}", path.display()))
    }

    /// `None` at the end, or at a last game that was only partly written.
    pub fn next_game(&mut self) -> Result<Option<Record>> {
        let number = self.games + 1;
        let place = || format!("{}: game {number}, from byte {}", self.path.display(), self.length);
        let Some(bytes) = read_frame(&mut self.input).with_context(place)? else { return Ok(None) };
        let record = Record::decode(self.recipe.variant, &bytes)
            .context("it is no legal game")
            .with_context(place)?;
        (self.games, self.length) = (number, self.length + FRAME_BYTES + bytes.len() as u64);
        Ok(Some(record))
    }

    /// Once the games are read: a warning if more bytes follow them.
    pub fn warning(&self) -> Option<String> {
        let is_cut = self.input.get_ref().metadata().is_ok_and(|file| file.len() > self.length);
        is_cut.then(|| format!("{} is cut short after {} games", self.path.display(), self.games))
    }
}

pub(crate) struct Writer {
    pub games: u64,
    file: File,
    path: PathBuf,
    length: u64,
}

impl Writer {
    /// Opens the file for this process alone. On `resume`, it keeps the whole games that it has.
    pub fn open(path: &Path, recipe: &Recipe, resume: bool) -> Result<Writer> {
        let name = path.display();
        // Opening a pipe would wait for a reader.
        ensure!(path.is_file() || !path.exists(), "cannot open {name}: it is not a file");
        let file = File::options().append(true).create(true).open(path);
        let file = file.with_context(|| format!("cannot open {name}"))?;
        // Some cluster file systems have no locks, which is no reason to refuse them.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            bail!("another process is writing to {name}");
        }
        let is_new = file.metadata()?.len() == 0;
        let mut writer = Writer { games: 0, file, path: path.to_owned(), length: 0 };
        if is_new {
            writer.write(&header(recipe))?;
            return Ok(writer);
        }
        ensure!(resume, "{name} exists: add --resume to go on with it, or choose another file");
        let mut reader = Reader::open(path)?;
        if let Some(setting) = reader.recipe.difference(recipe) {
            bail!("cannot resume {name}: the {setting} must be the same as before");
        }
        while reader.next_game()?.is_some() {}
        (writer.games, writer.length) = (reader.games, reader.length);
        writer.file.set_len(reader.length)?;
        Ok(writer)
    }

    pub fn append(&mut self, records: &[Record]) -> Result<()> {
        self.write(
            &records.iter().flat_map(|record| framed(&record.encode())).collect::<Vec<_>>(),
        )?;
        self.games += records.len() as u64;
        Ok(())
    }

    /// Writes all of `bytes` or none.
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written =
            self.file.write_all(bytes).inspect_err(|_| _ = self.file.set_len(self.length));
        written.with_context(|| format!("cannot write to {}", self.path.display()))?;
        self.length += bytes.len() as u64;
        Ok(())
    }
}
