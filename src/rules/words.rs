//! A rule set in words.

use super::keys::CAPTURE_WORDS;
use super::{Capturing, Chaining, RuleSet, Side, Stepping};

pub(super) fn turns(count: u32) -> String {
    if count == 1 { "1 turn".to_owned() } else { format!("{count} turns") }
}

impl RuleSet {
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
        format!("{capturing}{chaining}{stepping}.")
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
            ("Jump", format!("{jump} {chaining}")),
            (duty, penalty),
            ("Win", self.way_to_win().to_owned()),
        ];
        let draws = [
            rules.repetition.then(|| "when a position comes for the third time".to_owned()),
            rules
                .quiet_limit
                .map(|limit| format!("when no man leaves the board in {}", turns(limit))),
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
        match [Side::White, Side::Black].map(|side| self.0.start.state.men(side).len()) {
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

    /// How a game is won, to follow "Win".
    pub(crate) fn way_to_win(self) -> &'static str {
        "by taking every enemy man, or leaving none that can move."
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
