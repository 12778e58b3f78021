mod audit;
mod build;
mod probe;

use anyhow::bail;

use super::arguments::{FolderArg, variant_among};
use crate::rules::RuleSet;
use crate::storage::Folder;
use crate::tablebase::{Tablebase, VARIANTS};

const EXAMPLES: &str = "\
Examples:
  alquerque-engine tables build --men 10
  alquerque-engine tables build --men 8 --variant forced --dir tables
  alquerque-engine tables probe --fen '5/w4/5/b3w/bbwbw w'
  alquerque-engine tables stats
  alquerque-engine tables verify";

/// Build, probe and check endgame tables
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    place: Place,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(build::Args),
    Probe(probe::Args),
    /// Count the wins, draws and losses of each balance of men
    ///
    /// Each row has the rule set, the men of the side to move and of the other side, and the
    /// placements that the side to move wins, draws and loses.
    #[command(after_help = "Example:\n  alquerque-engine tables stats --variant forced")]
    Stats,
    /// Check the checksums, and every value against its successors
    #[command(after_help = "Example:\n  alquerque-engine tables verify --dir tables")]
    Verify,
    /// Count the positions that whoever is to move loses, with no capture on offer
    ///
    /// Each row has the rule set, the number of men and the count of such placements. Then come the
    /// most steps that both sides have in any of them, and that position.
    #[command(after_help = "Example:\n  alquerque-engine tables zugzwangs --variant forced")]
    Zugzwangs,
}

/// Which tables are meant.
#[derive(clap::Args)]
struct Place {
    /// The rule set [default: huffing; for stats, verify and zugzwangs, all that the folder has]
    #[arg(long, global = true, value_name = "V", ignore_case = true)]
    #[arg(value_parser = variant_among(&VARIANTS))]
    variant: Option<RuleSet>,
    #[command(flatten)]
    folder: FolderArg,
}

impl Place {
    /// The tables of those of `variants` that have any. A file that cannot be used is an error.
    fn open(&self, variants: &[RuleSet], needs_distances: bool) -> anyhow::Result<Vec<Tablebase>> {
        let (folder, mut found) = (self.folder.path()?, Vec::new());
        for &variant in variants {
            crate::tablebase::supports(variant)?;
            let (tables, errors) = Tablebase::open(&Folder::new(&folder), variant);
            if let Some(error) =
                errors.into_iter().find(|error| needs_distances || !error.is_missing_distances())
            {
                return Err(error.into());
            }
            found.extend(Some(tables).filter(|tables| tables.max_men() > 0));
        }
        if found.is_empty() {
            let names: Vec<_> = variants.iter().map(|variant| variant.name()).collect();
            bail!(
                "{} has no {} tables: make them with `tables build`",
                folder.display(),
                names.join(" or ")
            );
        }
        Ok(found)
    }
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (place, folder) = (&args.place, args.place.folder.path()?);
    let variant = place.variant.unwrap_or_default();
    let audited =
        place.variant.map_or(VARIANTS.map(RuleSet::from).to_vec(), |variant| vec![variant]);
    match &args.command {
        Command::Build(args) => build::run(args, &folder, variant),
        Command::Probe(args) => probe::run(args, &place.open(&[variant], false)?[0]),
        Command::Stats => {
            place.open(&audited, false)?.iter().try_for_each(|tables| audit::stats(tables, &folder))
        }
        Command::Verify => {
            place.open(&audited, true)?.iter().try_for_each(|tables| audit::verify(tables, &folder))
        }
        Command::Zugzwangs => place.open(&audited, false)?.iter().try_for_each(audit::zugzwangs),
    }
}
