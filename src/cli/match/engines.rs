//! `--engine` and the flags that describe the engine before them, whose order clap does not keep.

use anyhow::{Result, ensure};
use clap::error::ErrorKind;
use clap::{ArgMatches, Args, Command, FromArgMatches};

use crate::arena::{EngineConfig, Limit, MAX_PLAYERS};
use crate::protocol::client::EngineCommand;

#[derive(clap::Args)]
#[command(next_help_heading = "Engines")]
struct Flags {
    /// A UGI or UCI engine, with any arguments in the same quotes; give two or more [default: this
    /// engine, twice]
    #[arg(long, value_name = "COMMAND")]
    engine: Vec<EngineCommand>,
    /// The name of the last --engine before it [default: its own]
    #[arg(long, allow_hyphen_values = true)]
    name: Vec<String>,
    /// An option of the last --engine before it; before any --engine, of them all
    #[arg(long, value_name = "NAME=VALUE", value_parser = option)]
    option: Vec<(String, String)>,
    /// The limit of the last --engine before it, for odds: tc=5+0.05, movetime=MS, nodes=N or
    /// depth=D
    #[arg(long, value_name = "KIND=VALUE")]
    limit: Vec<Limit>,
}

fn option(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').unwrap_or_default();
    let name = name.trim();
    ensure!(!name.is_empty(), "write NAME=VALUE, such as Hash=64");
    let is_variant =
        ["Variant", "UCI_Variant"].iter().any(|known| known.eq_ignore_ascii_case(name));
    ensure!(!is_variant, "the referee must know the rule set too: use --variant");
    Ok((name.to_owned(), value.trim().to_owned()))
}

pub struct Engines(pub Vec<EngineConfig>);

impl Engines {
    fn gather(flags: Flags, matches: &ArgMatches) -> Result<Engines> {
        let places = |flag| matches.indices_of(flag).into_iter().flatten();
        let engines: Vec<usize> = places("engine").collect();
        let owners = |flag| places(flag).map(|at| engines.iter().rposition(|&engine| engine < at));
        ensure!(engines.len() != 1, "give --engine twice or more, or not at all");
        ensure!(engines.len() <= MAX_PLAYERS, "a match has at most {MAX_PLAYERS} engines");

        let mut configs = vec![EngineConfig::default(); engines.len().max(2)];
        for (config, command) in configs.iter_mut().zip(flags.engine) {
            config.command = Some(command);
        }
        for (owner, option) in owners("option").zip(flags.option) {
            let concerned = owner.map_or(0..configs.len(), |owner| owner..owner + 1);
            configs[concerned].iter_mut().for_each(|config| config.options.push(option.clone()));
        }
        for (owner, name) in owners("name").zip(flags.name) {
            let is_first = owner.is_some_and(|owner| configs[owner].name.replace(name).is_none());
            ensure!(is_first, "each --name follows an --engine of its own");
        }
        for (owner, limit) in owners("limit").zip(flags.limit) {
            let is_first = owner.is_some_and(|owner| configs[owner].limit.replace(limit).is_none());
            ensure!(is_first, "each --limit follows an --engine of its own");
        }
        Ok(Engines(configs))
    }
}

impl FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Engines, clap::Error> {
        Engines::gather(Flags::from_arg_matches(matches)?, matches)
            .map_err(|error| clap::Error::raw(ErrorKind::ArgumentConflict, error))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Engines::from_arg_matches(matches).map(|configs| *self = configs)
    }
}

impl Args for Engines {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}
