//! The options, one row each: the greeting and `setoption` both read the same table.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::state::State;
use crate::engine::{HASH_MIB, LEVEL, MOVE_OVERHEAD_MS, MULTI_PV, OptionError, Spin, THREADS};
use crate::notation::Excerpt;
use crate::protocol::command::Dialect;
use crate::rules::{Game, RuleSet};
use crate::search::Overrides;
use crate::system::locked;

/// How UCI writes an empty string.
const EMPTY: &str = "<empty>";

/// The values that the protocol keeps for itself.
pub(super) struct Settings {
    pub ponder: bool,
    pub draw_rules: bool,
    pub show_wdl: bool,
}

impl Settings {
    pub const DEFAULT: Settings = Settings { ponder: false, draw_rules: true, show_wdl: false };
}

/// What a host with a file system adds to the options.
#[derive(Default)]
pub(in crate::protocol) struct HostFiles {
    /// The `TablePath` that the greeting names, and that need not exist.
    pub default_folder: Option<PathBuf>,
    /// Without this there is no `VariantPath`.
    pub read_rule_set: Option<ReadRuleSet>,
}

type ReadRuleSet = fn(&Path) -> Result<RuleSet, Box<dyn Error>>;

enum Kind {
    Variant,
    VariantPath,
    Spin(Spin, fn(&mut State, usize) -> Result<(), OptionError>),
    Check(bool, fn(&mut State, bool)),
    Button(fn(&mut State)),
    TablePath,
    EvalFile,
    Tuning,
}

const OPTIONS: &[(&str, Kind)] = &[
    ("Variant", Kind::Variant),
    ("UCI_Variant", Kind::Variant),
    ("VariantPath", Kind::VariantPath),
    ("Threads", Kind::Spin(THREADS, |state, count| locked(&state.engine).set_threads(count))),
    ("Hash", Kind::Spin(HASH_MIB, |state, mib| locked(&state.engine).set_hash(mib))),
    ("Clear Hash", Kind::Button(|state| locked(&state.engine).forget())),
    ("MultiPV", Kind::Spin(MULTI_PV, |state, lines| locked(&state.engine).set_multi_pv(lines))),
    ("Ponder", Kind::Check(Settings::DEFAULT.ponder, |state, on| state.settings.ponder = on)),
    ("MoveOverhead", Kind::Spin(MOVE_OVERHEAD_MS, set_move_overhead)),
    ("DrawRules", Kind::Check(Settings::DEFAULT.draw_rules, set_draw_rules)),
    ("Level", Kind::Spin(LEVEL, |state, level| locked(&state.engine).set_level(level))),
    ("TablePath", Kind::TablePath),
    ("EvalFile", Kind::EvalFile),
    ("Tuning", Kind::Tuning),
    (
        "UCI_ShowWDL",
        Kind::Check(Settings::DEFAULT.show_wdl, |state, on| state.settings.show_wdl = on),
    ),
];

#[derive(Debug, thiserror::Error)]
pub(super) enum BadOption {
    #[error("{0} is not an option")]
    Unknown(Excerpt),
    #[error("{name} takes {expected}, not {found}")]
    Value { name: &'static str, expected: String, found: Excerpt },
    #[error("cannot use the rule set in {0:?}: {1}")]
    RuleSet(PathBuf, String),
    #[error(transparent)]
    Refused(#[from] OptionError),
}

/// The greeting's `option` lines.
pub(super) fn declarations(state: &State, dialect: Dialect) -> Vec<String> {
    let offered = |name: &str| match name {
        "UCI_Variant" => dialect == Dialect::Uci,
        "VariantPath" => state.files.read_rule_set.is_some(),
        _ => true,
    };
    let options = OPTIONS.iter().filter(|(name, _)| offered(name));
    options
        .map(|(name, kind)| format!("option name {name} type {}", kind.declaration(state)))
        .collect()
}

pub(super) fn set(state: &mut State, name: &str, value: &str) -> Result<(), BadOption> {
    let known = OPTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    let (name, kind) = known.ok_or_else(|| BadOption::Unknown(Excerpt::of(name)))?;
    let expected = kind.expected(state);
    let unfit = || BadOption::Value { name, expected, found: Excerpt::of(value) };
    match kind {
        Kind::Variant => {
            let named = state.rule_sets().find(|known| known.name().eq_ignore_ascii_case(value));
            state.set_game(Game::new(named.ok_or_else(unfit)?.start()));
        }
        Kind::VariantPath => {
            let read = state.files.read_rule_set.ok_or(BadOption::Unknown(Excerpt::of(name)))?;
            if let Some(path) = path(value) {
                let one_line =
                    |cause: Box<dyn Error>| cause.to_string().replace(char::is_control, " ");
                let refusal = |cause| BadOption::RuleSet(path.to_owned(), one_line(cause));
                state.add_rule_set(read(path).map_err(refusal)?);
            }
        }
        Kind::Spin(spin, set) => {
            let number = value.parse().ok().filter(|n| (spin.min..=spin.max).contains(n));
            set(state, number.ok_or_else(unfit)?)?;
        }
        Kind::Check(_, set) => set(state, value.to_lowercase().parse().map_err(|_| unfit())?),
        Kind::Button(press) => press(state),
        Kind::EvalFile => state.set_eval_file(path(value))?,
        Kind::Tuning => locked(&state.engine).set_tuning(read_overrides(value).ok_or_else(unfit)?),
        Kind::TablePath if path(value).is_none() => state.set_table_path(None),
        Kind::TablePath => {
            let folder = path(value).filter(|path| {
                path.is_dir() || Some(*path) == state.files.default_folder.as_deref()
            });
            state.set_table_path(Some(folder.ok_or_else(unfit)?));
        }
    }
    Ok(())
}

fn read_overrides(text: &str) -> Option<Overrides> {
    let mut words = text.split_whitespace().filter(|word| !word.eq_ignore_ascii_case(EMPTY));
    words.try_fold(Overrides::default(), |overrides, word| {
        let (name, value) = word.split_once('=')?;
        overrides.with(name, value.parse().ok()?)
    })
}

fn path(value: &str) -> Option<&Path> {
    (!value.is_empty() && !value.eq_ignore_ascii_case(EMPTY)).then(|| Path::new(value))
}

/// Whether `readyok` must wait until this option is set.
pub(super) fn allocates(name: &str) -> bool {
    ["Hash", "Threads"].iter().any(|option| option.eq_ignore_ascii_case(name))
}

impl Kind {
    fn declaration(&self, state: &State) -> String {
        match self {
            Kind::Variant => {
                format!("combo default {} var {}", RuleSet::default(), names(state, " var "))
            }
            Kind::Spin(Spin { default, min, max, .. }, _) => {
                format!("spin default {default} min {min} max {max}")
            }
            Kind::Check(default, _) => format!("check default {default}"),
            Kind::Button(_) => "button".to_owned(),
            Kind::EvalFile | Kind::VariantPath | Kind::Tuning => format!("string default {EMPTY}"),
            Kind::TablePath => {
                let folder =
                    state.files.default_folder.as_ref().map(|folder| folder.display().to_string());
                format!("string default {}", folder.as_deref().unwrap_or(EMPTY))
            }
        }
    }

    fn expected(&self, state: &State) -> String {
        match self {
            Kind::Variant => format!("one of {}", names(state, ", ")),
            Kind::Spin(Spin { min, max, .. }, _) => format!("a whole number from {min} to {max}"),
            Kind::Check(..) => "true or false".to_owned(),
            Kind::Tuning => format!(
                "words NAME=N, with N from 0 to {} and NAME among {}",
                Overrides::MAX_VALUE,
                Overrides::names().join(", ")
            ),
            Kind::Button(_) => "no value".to_owned(),
            Kind::VariantPath => format!("a rule set's file or {EMPTY}"),
            Kind::EvalFile => format!("a file of weights or {EMPTY}"),
            Kind::TablePath => format!("a folder that exists or {EMPTY}"),
        }
    }
}

fn names(state: &State, separator: &str) -> String {
    state.rule_sets().map(RuleSet::name).collect::<Vec<_>>().join(separator)
}

fn set_move_overhead(state: &mut State, milliseconds: usize) -> Result<(), OptionError> {
    locked(&state.engine).set_move_overhead(Duration::from_millis(milliseconds as u64))
}

fn set_draw_rules(state: &mut State, enabled: bool) {
    state.settings.draw_rules = enabled;
    state.game.set_draw_rules(enabled);
}
