use std::fmt;

use crate::rules::RuleSet;

/// What a user should hear about the tables and proofs.
#[derive(Debug)]
pub(crate) enum Notice {
    Tables {
        variant: RuleSet,
        men: u32,
        location: String,
    },
    Proof {
        variant: RuleSet,
        location: String,
    },
    /// A file and what is wrong with it. It is left alone from now on.
    Unusable(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Notice::Tables { variant, men, location } if location.is_empty() => {
                write!(f, "{variant} to {men} men")
            }
            Notice::Tables { variant, men, location } => {
                write!(f, "{variant} to {men} men in {location:?}")
            }
            Notice::Proof { variant, location } => {
                write!(f, "the proof of {variant} in {location:?}")
            }
            Notice::Unusable(cause) => {
                write!(f, "going without {}", cause.replace(char::is_control, " "))
            }
        }
    }
}
