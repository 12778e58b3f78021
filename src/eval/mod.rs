//! Static evaluation of a quiet position, in points for the side to move: the progress that it has
//! made, and how much a small network expects that to change.

mod gain;
mod inputs;
mod layers;
mod network;
mod odds;
mod progress;
#[cfg(test)]
pub(crate) mod tests;
mod weights;

#[cfg(feature = "cli")]
pub(crate) use gain::MAX_GAIN;
pub(crate) use inputs::Inputs;
pub(crate) use layers::Layers;
#[cfg(feature = "cli")]
pub(crate) use layers::{BIAS_ROW, INPUT_ONE, NEURONS, WEIGHT_ONE, WIDTH, squash};
pub(crate) use network::{MAX_EVALUATION, Network};
pub(crate) use odds::Odds;
pub use odds::Wdl;
pub(crate) use progress::{MAN, material, progress};
pub(crate) use weights::{Weights, WeightsError};
