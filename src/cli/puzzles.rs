//! `puzzles`: new ones from tables, or else some of the built-in ones.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::value_parser;

use super::console::{commentary, say, until_reader_leaves};
use super::status_line::StatusLine;
use super::suite::SourceArgs;
use crate::batch::SeededRng;
use crate::exercises::{Composer, Finder, Sampling, write_worksheet};
use crate::puzzle::{Difficulty, Puzzle, built_in_lines};
use crate::storage::Folder;
use crate::system::{check_writable, write_whole};
use crate::tablebase::Tablebase;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine puzzles --variant forced --count 12 --difficulty easy --sheet class.html
  alquerque-engine tables build --variant mine.toml --men 8
  alquerque-engine puzzles --variant mine.toml --count 100 --seed 7

Each line has a position, its value and the one turn that keeps it, with tabs between. Without
tables, huffing, forced, optional and bagh-chal draw on their built-in puzzles.";

/// Print puzzles, in which exactly one turn keeps the win or the draw
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Puzzles to print
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// By how far one must look ahead [default: any]
    #[arg(long, ignore_case = true)]
    difficulty: Option<Difficulty>,
    /// Also write a worksheet, with the answers on a page of their own: an .html file to print
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// Add fields with the difficulty, the solution, and what refutes each wrong turn
    #[arg(long)]
    full: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let Some(path) = &args.sheet else {
        return until_reader_leaves(print(args, &mut io::stdout(), &mut drop));
    };
    let (cannot_write, mut puzzles) = (|| format!("cannot write {}", path.display()), Vec::new());
    check_sheet(path).with_context(cannot_write)?;
    print(args, &mut commentary(), &mut |puzzle| puzzles.push(puzzle))?;
    let rule_set = args.source.rules.variant;
    write_whole(path, |out| write_worksheet(out, rule_set, &puzzles)).with_context(cannot_write)?;
    say(format_args!("Open {} in a browser, and print it from there", path.display()));
    Ok(())
}

fn check_sheet(path: &Path) -> Result<()> {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(
        ending == "html" || ending == "htm",
        "a worksheet is an .html file, which a browser prints or saves as PDF"
    );
    Ok(check_writable(path)?)
}

fn print(args: &Args, out: &mut dyn Write, keep: &mut dyn FnMut(Puzzle)) -> Result<()> {
    let (Args { source, count, difficulty, full, .. }, status) = (args, StatusLine::with_bar()?);
    source.check_men()?;
    let mut print_all = |next: &mut dyn FnMut() -> Result<Option<Puzzle>>| {
        for printed in 0..*count {
            status.advance("Playing", f64::from(printed) / f64::from(*count));
            let puzzle = next()?.with_context(|| {
                let remedy = match source.men {
                    Some(_) => "a wider range of --men gives more",
                    None => "tables of more men, if the game has more, give more",
                };
                format!("only {printed} puzzles were found, not {count}: {remedy}")
            })?;
            status.aside(|| {
                if *full { writeln!(out, "{puzzle:#}") } else { writeln!(out, "{puzzle}") }
            })?;
            keep(puzzle);
        }
        Ok(())
    };
    if let Some(mut stock) = built_in_stock(args)? {
        status.aside(|| say("There are no tables, so these are from the built-in puzzles"));
        let mut rng = SeededRng::new(source.seed);
        return print_all(&mut || {
            Ok((!stock.is_empty()).then(|| stock.swap_remove(rng.below(stock.len()))))
        });
    }
    let (tables, men) = source.tables()?;
    let mut finder = Finder::new(&tables, men, Sampling::Varied, source.seed)?;
    let mut composer = Composer::new(&tables)?;
    print_all(&mut || {
        let mut puzzle = finder.find(|position| composer.compose(position, *difficulty))?;
        puzzle.iter_mut().filter(|_| *full).try_for_each(|puzzle| composer.refute(puzzle))?;
        Ok(puzzle)
    })
}

/// The built-in puzzles that would do, if the user has no tables and has named none.
fn built_in_stock(Args { source, difficulty, .. }: &Args) -> Result<Option<Vec<Puzzle>>> {
    let rule_set = source.rules.variant;
    let has_files = source.folder.path().is_ok_and(|folder| {
        let (tables, errors) = Tablebase::open(&Folder::new(&folder), rule_set);
        tables.max_men() > 0 || !errors.is_empty()
    });
    if has_files || source.folder.is_given() || built_in_lines(rule_set).next().is_none() {
        return Ok(None);
    }
    let stock = built_in_lines(rule_set).map(|line| Puzzle::read(rule_set, line));
    let mut stock = stock.collect::<Result<Vec<_>>>()?;
    stock.retain(|puzzle| {
        difficulty.is_none_or(|wanted| wanted == puzzle.difficulty)
            && source
                .men
                .as_ref()
                .is_none_or(|men| men.contains(&puzzle.position.state().men_in_all()))
    });
    Ok(Some(stock))
}
