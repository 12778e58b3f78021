//! A rule set in words.

use super::keys::CAPTURE_WORDS;
use super::{Capturing, Chaining, Position, RuleSet, Side, Stepping};

pub(super) fn turns(count: u32) -> String {
    if count == 1 { "1 turn".to_owned() } else { format!("{count} turns") }
}

fn capitalised(text: &str) -> String {
    let mut rest = text.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}

impl RuleSet {
    /// A side's name, to begin a sentence or stand alone.
    pub(crate) fn side_title(self, side: Side) -> String {
        capitalised(self.side_name(side))
    }

    /// What a side's men are called, within a sentence.
    pub(super) fn men_name(self, side: Side) -> &'static str {
        self.0.look.names[side as usize]
            .as_deref()
            .unwrap_or(["white men", "black men"][side as usize])
    }

    /// Who may not jump, as a sentence after a space, or nothing.
    fn who_cannot_capture(self) -> String {
        let sides = Side::BOTH.into_iter().filter(|&side| !self.may_capture(side));
        sides.map(|side| format!(" {} cannot capture.", self.side_title(side))).collect()
    }

    /// The rules of capturing and stepping, in a sentence for a newcomer.
    pub(crate) fn summary(self) -> String {
        let rules = self.rules();
        let capturing = match rules.capturing {
            Capturing::Optional => "Captures are optional",
            Capturing::Huffed => "A man that passes up a capture may be huffed",
            Capturing::Compulsory => "Captures are compulsory",
        };
        let chaining = match (rules.chaining, rules.capturing) {
            (Chaining::None, _) => ", one jump a turn",
            (Chaining::MayStop, Capturing::Compulsory) => ", but a chain may stop",
            (Chaining::MayStop, _) => "",
            (Chaining::ToTheEnd, Capturing::Compulsory) => ", to the end of the chain",
            (Chaining::ToTheEnd, _) => ", and a chain must go to its end",
        };
        let stepping = match rules.stepping {
            Stepping::Free => "",
            Stepping::Forward => "; men never step backward",
            Stepping::NoReturn => "; you may not undo your last step",
        };
        format!("{capturing}{chaining}{stepping}.{}", self.who_cannot_capture())
    }

    /// All the rules. Each paragraph begins with a few words that are set apart.
    pub(crate) fn paragraphs(self) -> Vec<(&'static str, String)> {
        let rules = self.rules();
        let stepping = match rules.stepping {
            Stepping::Free => "",
            Stepping::Forward => {
                " Go forward or sideways, and not at all on the far rank. A man that has stepped \
             sideways may not step straight back."
            }
            Stepping::NoReturn => " You may not undo the step of your previous turn.",
        };
        let chaining = match rules.chaining {
            Chaining::None => "A turn has one jump at most.",
            Chaining::MayStop => "The same man may jump again, or stop.",
            Chaining::ToTheEnd => "The same man must jump on for as long as it can.",
        };
        let jump = "along a line, in any direction, over an enemy man to the empty point just beyond, \
                    to take it.";
        let (duty, penalty) = match rules.capturing {
            Capturing::Optional => ("You need not jump,", "even when you can.".to_owned()),
            Capturing::Compulsory => {
                ("You must jump", "if you can, but may choose how.".to_owned())
            }
            Capturing::Huffed => {
                let may_stop = rules.chaining == Chaining::MayStop;
                let short = if may_stop { "or stop short, " } else { "" };
                let huff = "and your opponent may huff a man that could have jumped: take it off the \
                        board, and still move.";
                ("Pass up a jump,", format!("{short}{huff}"))
            }
        };
        let mut paragraphs = vec![
            ("Step", format!("along a line to the next point, if it is empty.{stepping}")),
            ("Jump", format!("{jump} {chaining}{}", self.who_cannot_capture())),
            (duty, penalty),
        ];
        if rules.has_hands() {
            let placing = "a man on any empty point, for as long as you have one in hand. Until \
                           then you neither step nor jump.";
            paragraphs.insert(0, ("Place", placing.to_owned()));
        }
        paragraphs.extend(self.ways_to_win().into_iter().map(|way| ("Win", way)));
        let draws = [
            rules.repetition.then(|| "when a position comes for the third time".to_owned()),
            rules.quiet_limit.map(|limit| {
                let enters = if rules.has_hands() { "enters or " } else { "" };
                format!("when no man {enters}leaves the board in {}", turns(limit))
            }),
            rules.move_limit.map(|last| format!("after Black's move {last}")),
        ];
        let draws: Vec<String> = draws.into_iter().flatten().collect();
        if !draws.is_empty() {
            paragraphs.push(("It is a draw", format!("{}.", draws.join(", or "))));
        }
        paragraphs
    }

    /// The men at the start, such as "12 men each".
    pub(crate) fn armies(self) -> String {
        match Side::BOTH.map(|side| self.0.start.state.men_of(side)) {
            [white, black] if self.has_side_names() => {
                let [whites, blacks] = Side::BOTH.map(|side| self.side_name(side));
                format!("{white} {whites} and {black} {blacks}")
            }
            [1, 1] => "1 man each".to_owned(),
            [white, black] if white == black => format!("{white} men each"),
            [white, 1] => format!("{white} white and 1 black man"),
            [white, black] => format!("{white} white and {black} black men"),
        }
    }

    /// The duty to capture, as a file gives it.
    pub(crate) fn capture_word(self) -> &'static str {
        CAPTURE_WORDS[self.rules().capturing as usize]
    }

    /// One for both sides, or one for each, to follow "Win".
    pub(crate) fn ways_to_win(self) -> Vec<String> {
        match Side::BOTH.map(|side| (self.side_name(side), self.way_to_win(side))) {
            [(_, way), (_, other)] if way == other => vec![way],
            ways => ways.map(|(side, way)| format!("as {side} {way}")).into(),
        }
    }

    /// How a side wins from the start, to follow "Win".
    pub(crate) fn way_to_win(self, side: Side) -> String {
        let enemy = side.opponent();
        let to_take = self.0.start.state.men_to_lose(self.rules(), enemy);
        let name = self.0.look.names[enemy as usize].as_deref();
        match (self.may_capture(side), self.fewest(enemy), name) {
            (true, 1, _) => "by taking every enemy man, or leaving none that can move.".to_owned(),
            (true, _, _) => {
                let prey = name.unwrap_or("enemy men");
                format!("by taking {to_take} of the {prey}, or leaving none that can move.")
            }
            (false, _, _) => format!("by leaving the {} no move.", name.unwrap_or("enemy")),
        }
    }

    /// What a message calls it, where `expected` should have been.
    pub(crate) fn as_opposed_to(self, expected: RuleSet) -> String {
        if self.name() == expected.name() {
            format!("other rules that are also named {self}")
        } else {
            format!("{self}, not {expected}")
        }
    }
}

impl Position {
    /// What the board does not show of a side in a hunt, such as "Goats: 12 in hand, 1 taken".
    pub(crate) fn tally(&self, side: Side) -> Option<String> {
        let rule_set = self.rule_set();
        let taken = Position::start(rule_set).men(side).saturating_sub(self.men(side));
        let counts = [(self.men_in_hand(side), "in hand"), (taken, "taken")];
        let counts = counts.into_iter().filter(|&(count, _)| count > 0 && self.rules().is_hunt());
        let counts: Vec<_> = counts.map(|(count, what)| format!("{count} {what}")).collect();
        (!counts.is_empty())
            .then(|| format!("{}: {}", rule_set.side_title(side), counts.join(", ")))
    }
}
