//! Learning the evaluation: games of self-play, their file, and fitting weights to them.

mod calibrate;
mod corpus;
mod fit;
mod frame;
mod model;
mod optimizer;
mod recipe;
mod record;
mod samples;
mod self_play;
mod starts;
#[cfg(test)]
mod tests;

pub(crate) use calibrate::Calibration;
pub(crate) use corpus::{Reader, Writer};
pub(crate) use fit::Fit;
pub(crate) use recipe::Recipe;
pub(crate) use record::Record;
pub(crate) use samples::Samples;
pub(crate) use self_play::SelfPlay;
