//! A puzzle with all that is needed to play it without tables, its line of text, and the built-in ones.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};

use crate::rules::{Position, RuleSet, Turn, Variant};
use crate::tablebase::Value;

/// What `scripts/puzzles.sh` wrote: a [`Puzzle`] on each line.
pub(crate) fn built_in_lines(rule_set: RuleSet) -> std::str::Lines<'static> {
    match rule_set.variant() {
        Some(Variant::Huffing) => include_str!("../puzzles/huffing.tsv"),
        Some(Variant::Forced) => include_str!("../puzzles/forced.tsv"),
        Some(Variant::Optional) => include_str!("../puzzles/optional.tsv"),
        Some(Variant::BaghChal) => include_str!("../puzzles/bagh-chal.tsv"),
        _ => "",
    }
    .lines()
}

/// The FEN and the line of each built-in puzzle of one difficulty, without the work of reading it.
pub(crate) fn built_in(
    rule_set: RuleSet,
    difficulty: Difficulty,
) -> impl Iterator<Item = (&'static str, &'static str)> {
    built_in_lines(rule_set).filter_map(move |line| {
        let mut fields = line.split('\t');
        let fen = fields.next()?;
        (fields.nth(2)? == difficulty.word()).then_some((fen, line))
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Difficulty {
    Easy,
    Medium,
    Hard,
}

impl Difficulty {
    pub const ALL: [Difficulty; 3] = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard];

    pub fn word(self) -> &'static str {
        ["easy", "medium", "hard"][self as usize]
    }
}

/// `{}` writes the three fields of `tables probe`, and `{:#}` all six.
#[derive(Debug, PartialEq)]
pub(crate) struct Puzzle {
    pub position: Position,
    /// A win or a draw, for the side to move: the solver.
    pub value: Value,
    pub difficulty: Difficulty,
    /// At least one.
    pub steps: Vec<Step>,
}

/// One turn of the solver.
#[derive(Debug, PartialEq)]
pub(crate) struct Step {
    pub turn: Turn,
    /// The hardest defence. The last step has none.
    pub reply: Option<Turn>,
    /// All other turns, in text order. Only in the last step may one keep the value too.
    pub others: Vec<Alternative>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Alternative {
    pub turn: Turn,
    /// For the solver.
    pub value: Value,
    /// The turns that follow a wrong one, if the game goes on.
    pub refutation: Vec<Turn>,
}

/// An order that no change to the generator disturbs.
fn turns_in_text_order(position: &Position) -> Vec<Turn> {
    let mut turns = position.turns();
    turns.sort_by_cached_key(Turn::to_string);
    turns
}

const VALUE_LETTERS: [(Value, char); 3] =
    [(Value::Win, 'w'), (Value::Draw, 'd'), (Value::Loss, 'l')];

impl Puzzle {
    /// Both sides' turns.
    pub fn solution(&self) -> impl Iterator<Item = Turn> {
        self.steps.iter().flat_map(|step| [Some(step.turn), step.reply]).flatten()
    }

    /// Such as "White to play and win."
    pub fn task(&self) -> String {
        let solver = self.position.rule_set().side_title(self.position.side_to_move());
        format!("{solver} to play and {}.", self.value)
    }

    /// Reads what `{:#}` wrote.
    pub fn read(rule_set: RuleSet, line: &str) -> Result<Puzzle> {
        let [fen, value, _, difficulty, solution, others] =
            line.split('\t').collect::<Vec<_>>()[..]
        else {
            bail!("a puzzle has six fields");
        };
        let position = Position::from_fen(rule_set, fen)?;
        let value = [Value::Win, Value::Draw].into_iter().find(|known| known.to_string() == value);
        let difficulty = Difficulty::ALL.into_iter().find(|known| known.word() == difficulty);
        let (mut at, mut words, mut steps) = (position, solution.split(' '), Vec::new());
        for others in others.split('/') {
            let turn = at.parse_turn(words.next().context("the solution is too short")?)?;
            let others = read_others(&at, turn, others)?;
            at = at.after(turn);
            let reply = words.next().map(|word| at.parse_turn(word)).transpose()?;
            at = reply.map_or(at, |reply| at.after(reply));
            steps.push(Step { turn, reply, others });
        }
        ensure!(steps.last().is_some_and(|last| last.reply.is_none()), "the solution is too long");
        let (value, difficulty) = value.zip(difficulty).context("unknown value or difficulty")?;
        Ok(Puzzle { position, value, difficulty, steps })
    }
}

fn read_others(position: &Position, right: Turn, text: &str) -> Result<Vec<Alternative>> {
    let mut turns = turns_in_text_order(position);
    turns.retain(|&turn| turn != right);
    ensure!(turns.len() == text.split_whitespace().count(), "each other turn needs one word");
    let read = |(turn, word): (Turn, &str)| {
        let (value, numbers) = VALUE_LETTERS
            .into_iter()
            .find_map(|(value, letter)| Some((value, word.strip_prefix(letter)?)))?;
        let (mut at, mut refutation) = (position.after(turn), Vec::new());
        for number in numbers.split_terminator('.') {
            let next = *turns_in_text_order(&at).get(number.parse::<usize>().ok()?)?;
            at = at.after(next);
            refutation.push(next);
        }
        Some(Alternative { turn, value, refutation })
    };
    let others = turns.into_iter().zip(text.split_whitespace()).map(read);
    others.collect::<Option<_>>().context("a refutation cannot be read")
}

impl Alternative {
    /// The value's first letter, and each turn of the refutation by its place in text order.
    fn word(&self, position: &Position) -> String {
        let number = |at: &mut Position, &turn: &Turn| {
            let number = turns_in_text_order(at).iter().position(|&other| other == turn)?;
            *at = at.after(turn);
            Some(number.to_string())
        };
        let numbers =
            Vec::from_iter(self.refutation.iter().scan(position.after(self.turn), number));
        format!("{:.1}{}", self.value, numbers.join("."))
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\t{}\t{}", self.position, self.value, self.steps[0].turn)?;
        if !f.alternate() {
            return Ok(());
        }
        let (mut at, mut others) = (self.position, Vec::new());
        for step in &self.steps {
            others.push(Vec::from_iter(step.others.iter().map(|other| other.word(&at))).join(" "));
            at = [Some(step.turn), step.reply]
                .into_iter()
                .flatten()
                .fold(at, |at, turn| at.after(turn));
        }
        let solution = Vec::from_iter(self.solution().map(|turn| turn.to_string())).join(" ");
        write!(f, "\t{}\t{solution}\t{}", self.difficulty.word(), others.join("/"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_line_is_written_as_it_was_read_and_damage_is_no_panic(
            number in 0..200usize, at in 0..100usize, damage in "[0-9wdl./ \t]{0,2}"
        ) {
            let rule_set = Variant::Huffing.into();
            let line = built_in_lines(rule_set).nth(number).unwrap();
            prop_assert_eq!(format!("{:#}", Puzzle::read(rule_set, line).unwrap()), line);
            let (head, tail) = line.split_at(line.len().saturating_sub(at));
            if let Ok(puzzle) = Puzzle::read(rule_set, &format!("{head}{damage}{tail}")) {
                prop_assert_eq!(Puzzle::read(rule_set, &format!("{puzzle:#}")).unwrap(), puzzle);
            }
        }
    }
}
