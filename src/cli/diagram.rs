use std::io::{self, BufWriter, Write};

use super::arguments::PositionArgs;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine diagram --fen '3b1/3bb/1www1/ww2w/w3w w' > puzzle.svg
  alquerque-engine diagram --blank > board.svg";

/// Draw a position, or a board to print, as SVG
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// An empty board with counters to cut out, for one A4 or Letter page
    #[arg(long, conflicts_with_all = ["fen", "moves"])]
    blank: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let position = args.position.position()?;
    let diagram = if args.blank { position.rule_set().to_svg() } else { position.to_svg() };
    let mut out = BufWriter::new(io::stdout().lock());
    write!(out, "{diagram}")?;
    Ok(out.flush()?)
}
