use std::fmt;
use std::ops::Neg;

use crate::tablebase::Value;

/// What is known of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub least: Value,
    pub most: Value,
}

impl Bounds {
    pub const UNKNOWN: Bounds = Bounds { least: Value::Loss, most: Value::Win };

    pub fn exact(self) -> Option<Value> {
        (self.least == self.most).then_some(self.least)
    }
}

impl Neg for Bounds {
    type Output = Bounds;

    /// The same as the opponent sees it.
    fn neg(self) -> Bounds {
        Bounds { least: -self.most, most: -self.least }
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Bounds::UNKNOWN => f.write_str("unknown"),
            Bounds { least, most } if least == most => least.fmt(f),
            Bounds { least, most } => write!(f, "{most}-or-{least}"),
        }
    }
}
