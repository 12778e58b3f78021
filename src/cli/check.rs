use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};

use super::arguments::FolderArg;
use super::console::commentary;
use super::input;
use super::status_line::StatusLine;
use crate::knowledge::{ConversionTable, Inquiry, Oracle, Score, word_for};
use crate::proof::{Certificate, Checker, Claim, ProofContents};
use crate::rules::Game;
use crate::storage::{Folder, StoredFile, map_file};
use crate::system::available_memory;
use crate::tablebase::Tablebase;

const EXAMPLES: &str = "\
Example:
  alquerque-engine solve --variant forced --certificate start.proof
  alquerque-engine check start.proof";

/// The most that is spent on keeping tables unpacked.
const MAX_CACHE_BYTES: u64 = 4 << 30;

/// Check a certificate from `solve`, using only the rules and the tables
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The certificate, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    folder: FolderArg,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let name = input::name(&args.file);
    let file: Box<dyn StoredFile> = match input::is_stdin(&args.file) {
        true => Box::new(input::read(&args.file, available_memory() / 2)?),
        false => map_file(&args.file).with_context(|| name.clone())?,
    };
    let certificate = Certificate::read(file).with_context(|| name.clone())?;
    let ProofContents { rule_set, table_men, ref claims } = certificate.contents;
    ensure!(!claims.is_empty(), "{name} claims nothing");
    let folder = args.folder.path()?;
    let (mut tables, errors) = Tablebase::open(&Folder::new(&folder), rule_set);
    if tables.max_men() < table_men {
        let damage = errors.into_iter().find(|error| !error.is_missing_distances());
        damage.map_or(Ok(()), Err)?;
        let variant =
            rule_set.variant().map_or(format!("{rule_set}.toml"), |_| rule_set.to_string());
        bail!(
            "{name} needs tables that {} lacks: make them with `tables build --variant {variant} --men {}`",
            folder.display(),
            table_men.max(2)
        );
    }
    tables.restrict(u32::MAX, MAX_CACHE_BYTES.min(available_memory() / 2));
    let status = StatusLine::new()?;
    let checker = Checker::new(&certificate, &tables)?;
    let checked = checker.check(|fraction| {
        status.show(format_args!("Checking the proof, {:.0}%", 100.0 * fraction))
    });
    drop(status);
    let stretches = checked.with_context(|| format!("{name} is rejected"))?;

    let mut out = commentary();
    let (oracle, mut table) =
        (Oracle { tablebase: &tables, proof: Some(checker) }, ConversionTable::default());
    for (Claim { position, .. }, stretch) in claims.iter().zip(stretches) {
        let score = Inquiry::new(&oracle, &Game::new(*position), &mut table).score()?;
        let is_decisive = score.and_then(Score::table_value).is_some();
        let remark = match stretch.zip(rule_set.rules().quiet_limit()) {
            Some((turns, limit)) if is_decisive && turns <= limit => format!(
                "\tfits within the {limit}-turn rule: at most {turns} turns pass before a man leaves"
            ),
            _ => String::new(),
        };
        writeln!(out, "{position}\t{}{remark}", word_for(score))?;
    }
    let (claims, entries) = (claims.len(), certificate.entry_count);
    Ok(writeln!(
        out,
        "accepted: {claims} claims under {rule_set}, by {entries} positions and tables to {table_men} men"
    )?)
}
