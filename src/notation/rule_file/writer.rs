use super::{CAPTURE, CHAIN, STEPS, Words};
use crate::board::Point;
use crate::notation::fen::Fen;
use crate::rules::{Definition, RuleSet};

impl RuleSet {
    /// The whole file: every key, and no `base`.
    ///
    /// ```
    /// use alquerque_engine::{RuleSet, Variant};
    ///
    /// let file = RuleSet::from(Variant::Felli).to_toml();
    /// let own = RuleSet::from_toml(&file.replace("felli", "mine").replace("compulsory", "huffed"))?;
    /// assert_eq!((own.name(), own.variant()), ("mine", None));
    /// # Ok::<(), alquerque_engine::RuleSetError>(())
    /// ```
    pub fn to_toml(self) -> String {
        format!("name = \"{self}\"\n{}", rules_text(self.0))
    }
}

impl Definition {
    /// Sets the fingerprint, an FNV-1a hash. Stored files hold it, so the text that it is taken of must
    /// never change.
    pub(super) fn sealed(self) -> Definition {
        let add = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        Definition {
            fingerprint: rules_text(&self).bytes().fold(0xCBF2_9CE4_8422_2325, add),
            ..self
        }
    }
}

fn rules_text(Definition { lines, rules, start, .. }: &Definition) -> String {
    let line_text = |line: &[Point]| {
        format!("    \"{}\",\n", line.iter().map(Point::to_string).collect::<Vec<_>>().join(" "))
    };
    format!(
        "capture = \"{}\"\nchain = \"{}\"\nsteps = \"{}\"\nrepetition = {}\nquiet_limit = {}\n\
         move_limit = {}\nstart = \"{}\"\nlines = [\n{}]\n",
        word(CAPTURE, rules.capturing),
        word(CHAIN, rules.chaining),
        word(STEPS, rules.stepping),
        rules.repetition,
        rules.quiet_limit.unwrap_or(0),
        rules.move_limit.unwrap_or(0),
        Fen(rules.board, &start.setup(rules.board)),
        lines.iter().map(line_text).collect::<String>(),
    )
}

fn word<T: PartialEq>(words: Words<T>, meaning: T) -> &'static str {
    words.into_iter().find(|(_, of_word)| *of_word == meaning).map_or("", |(word, _)| word)
}
