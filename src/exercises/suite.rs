//! Critical positions, and the file that lists them.

use anyhow::{Context, Result, ensure};

use super::judge::{Judge, Verdict};
use crate::notation::parse_game_line;
use crate::rules::{Game, Position, RuleSet, Turn};

const FEWEST_TURNS: usize = 8;
/// At most one turn in this many keeps the value.
const RIGHT_SHARE: usize = 4;
const HEADING: &str = "# variant ";

/// The values of a position, if it is quiet and has many turns, of which few are right.
pub(crate) fn critical(judge: &mut Judge<'_>, position: Position) -> Result<Option<Verdict>> {
    let turns = position.turns().len();
    if !position.is_quiet() || turns < FEWEST_TURNS {
        return Ok(None);
    }
    judge.narrow_verdict(position, turns / RIGHT_SHARE)
}

/// At least one position, each with its right turns.
pub(crate) struct Suite {
    pub rule_set: RuleSet,
    pub positions: Vec<(Game, Vec<Turn>)>,
}

impl Suite {
    pub const MAX_BYTES: u64 = 64 << 20;

    /// The first line of a file, without which its turns could be checked under other rules.
    pub fn heading(rule_set: RuleSet) -> String {
        format!("{HEADING}{rule_set}")
    }

    /// Reads lines as `tables probe` prints them.
    pub fn read(text: &str, given: Option<RuleSet>) -> Result<Suite> {
        let mut rule_set = given;
        let mut positions = Vec::new();
        for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
            let (line, place) = (line.trim(), || format!("line {number}"));
            if let Some(name) = line.strip_prefix(HEADING).map(str::trim) {
                let rules = rule_set.or(name.parse().ok()).filter(|rules| rules.name() == name);
                let advice = || format!("{}: this suite is for --variant {name}", place());
                rule_set = Some(rules.with_context(advice)?);
            } else if !line.is_empty() && !line.starts_with('#') {
                let entry = read_entry(*rule_set.get_or_insert_default(), line);
                positions.push(entry.with_context(place)?);
            }
        }
        ensure!(!positions.is_empty(), "it holds no position");
        Ok(Suite { rule_set: rule_set.unwrap_or_default(), positions })
    }
}

fn read_entry(rule_set: RuleSet, line: &str) -> Result<(Game, Vec<Turn>)> {
    let mut fields = line.split('\t').map(|field| field.trim_matches('"'));
    let game = parse_game_line(rule_set, fields.next().unwrap_or_default())?;
    ensure!(game.outcome().is_none(), "the game is over there");
    let words = fields.nth(1).unwrap_or_default().split_whitespace();
    let turns =
        words.map(|word| game.position().parse_turn(word)).collect::<Result<Vec<_>, _>>()?;
    ensure!(
        !turns.is_empty(),
        "write a position, its value and its right turns, with tabs between"
    );
    Ok((game, turns))
}
