//! The network's shape, which training and play share; one rule set's weights; and their file.
//!
//! Each point of a plane and each value of a count has a row. The rows that a position selects are
//! summed and clipped to 0..1, a hidden layer clips at 0, and one output sums that.

use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use super::Odds;
use crate::board::Site;
use crate::rules::{RuleSet, Rules, Side, Variant};
use crate::storage::{Format, FormatError, take};

pub(crate) const NEURONS: usize = 16;

/// A lead tends to grow, so a network that learns from its own games makes about this of a man.
pub(super) const USUAL_MAN_AHEAD: u16 = 200;

/// What stands for 1 in the rows once they are integers, and in the later layers.
pub(crate) const INPUT_ONE: i32 = 256;
pub(crate) const WEIGHT_ONE: i32 = 1024;

/// Turns the output into the expected gain, from -1 to 1. Every processor rounds a square root alike.
#[inline(always)]
pub(crate) fn squash(output: f32) -> f32 {
    output / (1.0 + output * output).sqrt()
}

/// A wide network has longer rows and more [inputs](super::Inputs), and takes twice the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Narrow,
    Wide,
}

impl Shape {
    /// The numbers in a row.
    #[inline(always)]
    pub const fn width(self) -> usize {
        match self {
            Shape::Narrow => 64,
            Shape::Wide => 128,
        }
    }

    #[inline(always)]
    pub const fn of_width(width: usize) -> Shape {
        if width == Shape::Wide.width() { Shape::Wide } else { Shape::Narrow }
    }

    #[inline(always)]
    pub const fn planes(self) -> usize {
        match self {
            Shape::Narrow => 4,
            Shape::Wide => 6,
        }
    }

    #[inline(always)]
    pub const fn counts(self) -> usize {
        self.planes()
    }

    #[inline(always)]
    pub fn site_row(plane: usize, site: Site) -> usize {
        64 * plane + site.index()
    }

    #[inline(always)]
    pub const fn count_row(self, count: usize, value: u8) -> usize {
        64 * (self.planes() + count) + value as usize
    }

    /// The row that every position selects. It is the last.
    #[inline(always)]
    pub const fn bias_row(self) -> usize {
        self.count_row(self.counts(), 0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layers<T> {
    pub shape: Shape,
    /// One row after another.
    pub rows: Vec<T>,
    /// A row for each neuron.
    pub hidden: Vec<T>,
    pub hidden_bias: [T; NEURONS],
    pub output: [T; NEURONS],
    pub output_bias: [T; 1],
}

impl<T: Copy + Default + PartialEq> Layers<T> {
    pub fn zero(shape: Shape) -> Layers<T> {
        let zero = T::default();
        Layers {
            shape,
            rows: vec![zero; (shape.bias_row() + 1) * shape.width()],
            hidden: vec![zero; NEURONS * shape.width()],
            hidden_bias: [zero; NEURONS],
            output: [zero; NEURONS],
            output_bias: [zero],
        }
    }

    /// Whether nothing has been learned.
    pub fn is_zero(&self) -> bool {
        *self == Layers::zero(self.shape)
    }

    /// Every number, in the order of a file. The rows come first.
    pub fn parts(&self) -> [&[T]; 5] {
        let Layers { rows, hidden, hidden_bias, output, output_bias, .. } = self;
        [rows, hidden, hidden_bias, output, output_bias]
    }

    pub fn parts_mut(&mut self) -> [&mut [T]; 5] {
        let Layers { rows, hidden, hidden_bias, output, output_bias, .. } = self;
        [rows, hidden, hidden_bias, output, output_bias]
    }
}

const FORMAT: Format = Format { magic: b"ALQWEIGH", noun: "a file of weights", latest_version: 4 };
/// The earlier ones hold a narrow network.
const WIDE_VERSION: u16 = 3;
/// It holds an oriented network, and gives its width and its worth of a man.
const ORIENTED_VERSION: u16 = 4;
/// Any other could turn an estimate into a win.
const MAN_AHEAD: RangeInclusive<u16> = USUAL_MAN_AHEAD..=1000;
/// Nothing longer is read, whatever the path names.
const MAX_BYTES: u64 = 1 << 20;

static BUILT_IN: [(Variant, &[u8]); 16] = [
    (Variant::Huffing, include_bytes!("../../weights/huffing.weights")),
    (Variant::Forced, include_bytes!("../../weights/forced.weights")),
    (Variant::Forward, include_bytes!("../../weights/forward.weights")),
    (Variant::CodeCup, include_bytes!("../../weights/codecup.weights")),
    (Variant::Optional, include_bytes!("../../weights/optional.weights")),
    (Variant::SholoGuti, include_bytes!("../../weights/sholo-guti.weights")),
    (Variant::Peralikatuma, include_bytes!("../../weights/peralikatuma.weights")),
    (Variant::LauKataKati, include_bytes!("../../weights/lau-kata-kati.weights")),
    (Variant::DashGuti, include_bytes!("../../weights/dash-guti.weights")),
    (Variant::Felli, include_bytes!("../../weights/felli.weights")),
    (Variant::Awithlaknannai, include_bytes!("../../weights/awithlaknannai.weights")),
    (Variant::Pretwa, include_bytes!("../../weights/pretwa.weights")),
    (Variant::BaghChal, include_bytes!("../../weights/bagh-chal.weights")),
    (Variant::CatchTheHare, include_bytes!("../../weights/catch-the-hare.weights")),
    (Variant::Adugo, include_bytes!("../../weights/adugo.weights")),
    (Variant::AaduPuliAttam, include_bytes!("../../weights/aadu-puli-attam.weights")),
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Weights {
    pub rule_set: RuleSet,
    pub odds: Odds,
    /// That of the rules that they were fitted under, which may have had another start.
    pub par: i16,
    /// The points that a man ahead comes to, where it wins.
    pub man_ahead: u16,
    /// Whether the network knows a position only as an [`Orienter`](super::Orienter) turns it.
    pub is_oriented: bool,
    pub layers: Layers<i16>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use the weights{place}: {cause}")]
pub(crate) struct WeightsError {
    place: String,
    cause: WeightsCause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum WeightsCause {
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error("it is for a rule set that this program does not know")]
    UnknownRuleSet,
}

impl Weights {
    /// Those that expect no gain or loss anywhere.
    pub fn blank(rule_set: RuleSet) -> Weights {
        Weights {
            rule_set,
            odds: Odds { even: 150, spread: 60 },
            par: rule_set.rules().par,
            man_ahead: USUAL_MAN_AHEAD,
            is_oriented: false,
            layers: Layers::zero(Shape::Narrow),
        }
    }

    /// The nearest that suit the rule set, or blank ones.
    pub fn built_in(rule_set: RuleSet) -> Weights {
        let rules = rule_set.rules();
        let distance = |&(variant, _): &(Variant, &[u8])| {
            let theirs = RuleSet::from(variant).rules();
            // In matches, a network that had never met a barred step did worse under one than none.
            let suits = Weights::fit(theirs, rules) && (theirs.has_bars() || !rules.has_bars());
            // A hunt's network knows how many men each side can spare.
            let suits =
                suits && Side::BOTH.iter().all(|&side| theirs.army(side) == rules.army(side));
            let duty = |rules: Rules| (rules.has_huffs(), rules.must_capture());
            suits.then_some((!theirs.plays_like(rules), duty(theirs) != duty(rules)))
        };
        // Comparing with the others would read all their files.
        let own = BUILT_IN.into_iter().find(|&(variant, _)| rule_set == variant);
        let nearest =
            || BUILT_IN.into_iter().filter(|file| distance(file).is_some()).min_by_key(distance);
        let Some((_, bytes)) = own.or_else(nearest) else { return Weights::blank(rule_set) };
        Weights { rule_set, ..Weights::decode(bytes).expect("a test reads the built-in weights") }
    }

    /// Whether a network has the same inputs under both.
    pub fn fit(ours: Rules, theirs: Rules) -> bool {
        ours.board == theirs.board
            && ours.goes_forward() == theirs.goes_forward()
            && ours.is_hunt() == theirs.is_hunt()
            && ours.has_unlike_sides() == theirs.has_unlike_sides()
    }

    pub fn read(path: &Path) -> Result<Weights, WeightsError> {
        let read = || {
            // Opening a pipe would wait for a writer.
            if !path.metadata()?.is_file() {
                return Err(FormatError::Foreign(FORMAT.noun));
            }
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        let weights =
            read().map_err(WeightsCause::Format).and_then(|bytes| Weights::decode(&bytes));
        weights.map_err(|cause| WeightsError { place: format!(" in {path:?}"), cause })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, WeightsError> {
        Weights::decode(bytes).map_err(|cause| WeightsError { place: String::new(), cause })
    }

    /// Tells one network from another, whatever its odds.
    pub fn fingerprint(&self) -> u32 {
        crc32fast::hash(&self.layer_bytes().collect::<Vec<u8>>())
    }

    fn layer_bytes(&self) -> impl Iterator<Item = u8> {
        self.layers.parts().into_iter().flatten().flat_map(|weight| weight.to_le_bytes())
    }

    pub fn encode(&self) -> Vec<u8> {
        let version = match self.layers.shape {
            _ if self.is_oriented => ORIENTED_VERSION,
            Shape::Wide => WIDE_VERSION,
            Shape::Narrow => 1,
        };
        let mut bytes = FORMAT.header_with_rules(self.rule_set, version);
        bytes.extend([self.odds.even, self.odds.spread].map(u16::to_le_bytes).as_flattened());
        if self.is_oriented {
            let width = self.layers.shape.width() as u16;
            bytes.extend([width, self.man_ahead].map(u16::to_le_bytes).as_flattened());
        }
        bytes.extend(self.layer_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Weights, WeightsCause> {
        let rest = &mut &bytes[..];
        let (version, rule_set) = FORMAT.read_header_with_rules(rest)?;
        let [even, spread] = [take(rest)?, take(rest)?].map(u16::from_le_bytes);
        let (shape, man_ahead) = match version {
            ..WIDE_VERSION => (Shape::Narrow, USUAL_MAN_AHEAD),
            WIDE_VERSION => (Shape::Wide, USUAL_MAN_AHEAD),
            _ => {
                let [width, man_ahead] = [take(rest)?, take(rest)?].map(u16::from_le_bytes);
                (Shape::of_width(width.into()), man_ahead)
            }
        };
        let mut layers = Layers::zero(shape);
        for weight in layers.parts_mut().into_iter().flatten() {
            *weight = i16::from_le_bytes(take(rest)?);
        }
        let checksum = crc32fast::hash(&bytes[..bytes.len() - rest.len()]);
        if take(rest)? != checksum.to_le_bytes() || spread == 0 || !MAN_AHEAD.contains(&man_ahead) {
            Err(FormatError::Checksum)?;
        }
        if !rest.is_empty() {
            Err(FormatError::TooLong)?;
        }
        let rule_set = rule_set.ok_or(WeightsCause::UnknownRuleSet)?;
        let (odds, is_oriented) = (Odds { even, spread }, version >= ORIENTED_VERSION);
        Ok(Weights { rule_set, odds, par: rule_set.rules().par, man_ahead, is_oriented, layers })
    }
}
