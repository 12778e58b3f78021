use std::fmt;

use crate::rules::RuleSet;

/// What a user should hear about the tables and proofs.
#[derive(Debug)]
pub(crate) enum Notice {
    Tables {
        rule_set: RuleSet,
        men: u32,
        location: String,
    },
    Proof {
        rule_set: RuleSet,
        location: String,
    },
    /// A file and what is wrong with it. It is left alone from now on.
    Unusable(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Notice::Tables { rule_set, men, location } if location.is_empty() => {
                write!(f, "{rule_set} to {men} men")
            }
            Notice::Tables { rule_set, men, location } => {
                write!(f, "{rule_set} to {men} men in {location:?}")
            }
            Notice::Proof { rule_set, location } => {
                write!(f, "the proof of {rule_set} in {location:?}")
            }
            Notice::Unusable(cause) => {
                write!(f, "going without {}", cause.replace(char::is_control, " "))
            }
        }
    }
}
