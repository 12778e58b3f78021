//! Static evaluation of a quiet position, in points for the side to move: the progress that it has
//! made, and how much a small network expects that to change.

mod inputs;
mod network;
mod odds;
mod orientation;
mod slicing;
#[cfg(test)]
pub(crate) mod tests;
mod weights;

pub(crate) use inputs::Inputs;
pub(crate) use inputs::{MAN, material, progress};
pub(crate) use network::MAX_GAIN;
pub(crate) use network::{MAX_EVALUATION, Network, Networks, is_decisive};
pub use odds::Wdl;
pub(crate) use odds::{InTime, Odds};
pub(crate) use orientation::Orienter;
pub(crate) use weights::{INPUT_ONE, NEURONS, WEIGHT_ONE, squash};
pub(crate) use weights::{Layers, Shape};
pub(crate) use weights::{Weights, WeightsError};
