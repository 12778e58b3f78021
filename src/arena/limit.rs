//! How long an engine may think.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

/// Far beyond any game, and far below any overflow.
const MAX_SECONDS: f64 = 1e7;

/// `{}` writes it as [`FromStr`] reads it: `tc=10+0.1`, `movetime=20`, `nodes=5000` or `depth=6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Clock { base: Duration, increment: Duration },
    MoveTime(Duration),
    Nodes(u64),
    Depth(u32),
}

impl Limit {
    /// Reads `BASE+INCREMENT` or `BASE`, in seconds.
    pub fn clock(text: &str) -> Result<Limit> {
        let seconds = |text: &str| {
            let seconds = text.trim().parse().ok().filter(|s| (0.0..=MAX_SECONDS).contains(s));
            let seconds: f64 = seconds.context("write seconds and an increment, such as 10+0.1")?;
            anyhow::Ok(Duration::from_millis((seconds * 1e3).round() as u64))
        };
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (base, increment) = (seconds(base)?, seconds(increment)?);
        ensure!(!base.is_zero(), "a clock starts with at least 0.001 seconds");
        Ok(Limit::Clock { base, increment })
    }

    pub fn move_time(text: &str) -> Result<Limit> {
        positive(text, 1_000_000_000).map(|ms| Limit::MoveTime(Duration::from_millis(ms)))
    }

    pub fn nodes(text: &str) -> Result<Limit> {
        positive(text, 1_000_000_000_000_000).map(Limit::Nodes)
    }

    pub fn depth(text: &str) -> Result<Limit> {
        positive(text, 1000).map(|depth| Limit::Depth(depth as u32))
    }

    /// How far an engine may overstep its time or, where it has none, how long a turn may take.
    pub(super) fn default_margin(self) -> Duration {
        match self {
            Limit::Clock { .. } => Duration::from_millis(20),
            Limit::MoveTime(_) => Duration::from_millis(250),
            Limit::Nodes(nodes) => Duration::from_secs(10 + nodes / 10_000),
            Limit::Depth(depth) => Duration::from_secs(10 + u64::from(depth).pow(2)),
        }
    }

    /// The value of PGN's `TimeControl` tag.
    pub(super) fn time_control(self) -> String {
        match self {
            Limit::Clock { base, increment } => format!("{}+{}", seconds(base), seconds(increment)),
            Limit::MoveTime(time) => format!("{}/move", seconds(time)),
            Limit::Nodes(_) | Limit::Depth(_) => "-".to_owned(),
        }
    }
}

fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1e3
}

fn positive(text: &str, most: u64) -> Result<u64> {
    let number = text.trim().parse().ok().filter(|number| (1..=most).contains(number));
    number.with_context(|| format!("write a whole number from 1 to {most}"))
}

impl FromStr for Limit {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Limit> {
        let (kind, value) = text.split_once('=').unwrap_or_default();
        match kind.trim().to_ascii_lowercase().as_str() {
            "tc" => Limit::clock(value),
            "movetime" => Limit::move_time(value),
            "nodes" => Limit::nodes(value),
            "depth" => Limit::depth(value),
            _ => bail!("write tc=10+0.1, movetime=MS, nodes=N or depth=D"),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Limit::Clock { .. } => write!(f, "tc={}", self.time_control()),
            Limit::MoveTime(time) => write!(f, "movetime={}", time.as_millis()),
            Limit::Nodes(nodes) => write!(f, "nodes={nodes}"),
            Limit::Depth(depth) => write!(f, "depth={depth}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn refuses_what_is_no_limit() {
        for text in ["tc=0+1", "tc=-1", "tc=nan", "tc=1e99", "tc=1+", "tc=40/60", "nodes=0", "5"] {
            assert!(text.parse::<Limit>().is_err(), "{text}");
        }
        assert_eq!("TC=60".parse::<Limit>().unwrap().to_string(), "tc=60+0");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_is_read_is_written_back(text in "(tc|movetime|nodes|depth)=[0-9]{1,9}(\\.[0-9]{1,4})?(\\+[0-9.e-]{1,5})?") {
            if let Ok(limit) = text.parse::<Limit>() {
                prop_assert_eq!(limit.to_string().parse::<Limit>().unwrap(), limit);
            }
        }
    }
}
