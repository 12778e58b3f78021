use crate::rules::{Capturing, Chaining, RuleSet, Stepping};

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
}

impl RuleSet {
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
