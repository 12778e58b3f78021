//! Arguments that several subcommands share.

use std::path::PathBuf;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::notation::FenError;
use crate::rules::{Position, Variant};
use crate::tables::default_folder;

/// The level at which `gui` and `play` begin.
pub const NEWCOMER_LEVEL: u8 = 3;

/// Parses `--variant`, and lists the names for help and completions. Use with `ignore_case`.
pub fn variant_parser() -> impl TypedValueParser<Value = Variant> {
    variant_among(Variant::ALL)
}

/// The same for a command that takes only some rule sets.
pub fn variant_among(variants: &[Variant]) -> impl TypedValueParser<Value = Variant> + use<> {
    PossibleValuesParser::new(variants.iter().map(|variant| variant.name()))
        .try_map(|name| name.parse::<Variant>())
}

#[derive(clap::Args)]
pub struct VariantArg {
    /// The rule set
    #[arg(long, value_name = "V", default_value_t, value_parser = variant_parser(), ignore_case = true)]
    pub variant: Variant,
}

#[derive(clap::Args)]
pub struct PositionArgs {
    #[command(flatten)]
    pub rules: VariantArg,
    /// The position, in quotes [default: the start]
    #[arg(long, value_name = "F")]
    pub fen: Option<String>,
}

impl PositionArgs {
    pub fn position(&self) -> Result<Position, FenError> {
        match &self.fen {
            Some(fen) => Position::from_fen(self.rules.variant, fen),
            None => Ok(Position::start(self.rules.variant)),
        }
    }
}

#[derive(clap::Args)]
pub struct FolderArg {
    /// The folder of tables [default: alquerque-engine in the user's cache folder]
    #[arg(long, global = true, value_name = "D")]
    dir: Option<PathBuf>,
}

impl FolderArg {
    pub fn path(&self) -> anyhow::Result<PathBuf> {
        self.dir.clone().or_else(default_folder).context("there is no cache folder: give --dir")
    }
}
