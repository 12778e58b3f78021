//! The `variants` command, and how `--variant` finds a rule set.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::builder::{OsStringValueParser, PossibleValue, TypedValueParser};

use super::{fairness, input};
use crate::notation::decoded;
use crate::rules::{RuleSet, Variant};

const EXAMPLES: &str = "\
Examples:
  alquerque-engine variants
  alquerque-engine variants felli > mine.toml     then change its name and its rules
  alquerque-engine variants mine.toml --check     is it fair?
  alquerque-engine play --variant mine.toml";

/// List the rule sets, print one as a file to start from, or check that one is fair
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The rule set to print with every key, or to check: a name, or a .toml file
    #[arg(value_name = "NAME", value_parser = RuleSetParser)]
    rule_set: Option<RuleSet>,
    #[command(flatten)]
    fairness: fairness::CheckArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let mut out = io::stdout().lock();
    match args.rule_set {
        Some(rule_set) if args.fairness.check => fairness::run(&args.fairness, rule_set)?,
        Some(rule_set) => {
            if rule_set.variant().is_some() {
                writeln!(out, "# To change these rules, give them a name of your own.")?;
            }
            write!(out, "{}", rule_set.to_toml())?;
        }
        None => {
            for rule_set in RuleSet::built_in() {
                let (points, men) = (rule_set.points().count(), rule_set.armies());
                writeln!(out, "{rule_set:15} {points} points, {men}. {}", rule_set.summary())?;
            }
        }
    }
    Ok(out.flush()?)
}

/// Takes a built-in name, or a file.
#[derive(Clone)]
pub struct RuleSetParser;

impl TypedValueParser for RuleSetParser {
    type Value = RuleSet;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<RuleSet, clap::Error> {
        let parser = OsStringValueParser::new();
        let parser =
            parser.try_map(|value| find(Path::new(&value)).map_err(|error| format!("{error:#}")));
        parser.parse_ref(command, argument, value)
    }

    /// For help and completions.
    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Variant::ALL.iter().map(|variant| PossibleValue::new(variant.name()))))
    }
}

fn find(name: &Path) -> Result<RuleSet> {
    let unknown = match name.to_string_lossy().parse() {
        Ok(built_in) => return Ok(built_in),
        Err(unknown) => unknown,
    };
    if !(name.extension().is_some() || name.exists() || input::is_stdin(name)) {
        bail!("{unknown}, or a .toml file");
    }
    // A character more than is allowed, in any encoding, shows that a file is too long.
    let most = 2 * RuleSet::MAX_FILE_BYTES as u64 + 4;
    let text = io::read_to_string(decoded(input::open(name)?.take(most)));
    let text = text.with_context(|| format!("cannot read {}", input::name(name)))?;
    Ok(RuleSet::from_toml(&text)?)
}
