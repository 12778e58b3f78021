//! Learning the evaluation: games of self-play, their file, and fitting weights to them.

mod calibrate;
mod fit;
mod games_file;
mod model;
mod samples;
mod self_play;
#[cfg(test)]
mod tests;

pub(crate) use calibrate::Calibration;
pub(crate) use fit::Fitter;
pub(crate) use games_file::SelfPlaySettings;
pub(crate) use games_file::{GamesReader, GamesWriter};
pub(crate) use games_file::{Moment, TrainingGame};
pub(crate) use samples::TrainingSet;
pub(crate) use self_play::SelfPlay;
