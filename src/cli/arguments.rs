//! Arguments that several subcommands share.

use std::path::PathBuf;

use anyhow::Context;
use clap::builder::TypedValueParser;

use super::variants::RuleSetParser;
use crate::notation::{parse_game_line, play_turns};
use crate::rules::{Game, Position, RuleSet};
use crate::storage::default_folder;

/// Parses `--variant`: a built-in name, or the path of a rule set's file.
pub fn variant_parser() -> impl TypedValueParser<Value = RuleSet> {
    RuleSetParser
}

#[derive(clap::Args)]
pub struct VariantArg {
    /// The rule set: a name, or a .toml file
    #[arg(long, value_name = "V", default_value_t, value_parser = variant_parser(), ignore_case = true)]
    pub variant: RuleSet,
}

/// A position, and the turns that led to it, for a command that gets its rule set elsewhere.
#[derive(clap::Args)]
pub struct GameArgs {
    /// The position, in quotes, or startpos [default: startpos]
    #[arg(long, value_name = "F")]
    fen: Option<String>,
    /// Turns to play from that position first, such as 'c2-c3 c4xc2'
    #[arg(long, value_name = "TURNS", num_args = 1..)]
    moves: Vec<String>,
}

impl GameArgs {
    pub fn game(&self, variant: RuleSet) -> anyhow::Result<Game> {
        let mut game = parse_game_line(variant, self.fen.as_deref().unwrap_or("startpos"))?;
        play_turns(&mut game, &self.moves.join(" ")).context("--moves")?;
        Ok(game)
    }
}

#[derive(clap::Args)]
pub struct PositionArgs {
    #[command(flatten)]
    pub rules: VariantArg,
    #[command(flatten)]
    game: GameArgs,
}

impl PositionArgs {
    pub fn game(&self) -> anyhow::Result<Game> {
        self.game.game(self.rules.variant)
    }

    /// The position after the turns.
    pub fn position(&self) -> anyhow::Result<Position> {
        Ok(*self.game()?.position())
    }
}

#[derive(clap::Args)]
pub struct FolderArg {
    /// The folder of tables [default: alquerque-engine in the user's cache folder]
    #[arg(long, global = true, value_name = "D")]
    dir: Option<PathBuf>,
}

impl FolderArg {
    pub fn is_given(&self) -> bool {
        self.dir.is_some()
    }

    pub fn path(&self) -> anyhow::Result<PathBuf> {
        self.dir.clone().or_else(default_folder).context("there is no cache folder: give --dir")
    }
}
