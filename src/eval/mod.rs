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

pub(crate) use gain::MAX_GAIN;
pub(crate) use inputs::Inputs;
pub(crate) use layers::{INPUT_ONE, NEURONS, WEIGHT_ONE, squash};
pub(crate) use layers::{Layers, Shape};
pub(crate) use network::{MAX_EVALUATION, Network, Networks};
pub use odds::Wdl;
pub(crate) use odds::{InTime, Odds};
pub(crate) use progress::{MAN, material, progress};
pub(crate) use weights::{Weights, WeightsError};
