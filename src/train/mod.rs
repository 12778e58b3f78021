//! Learning the evaluation: games of self-play, their file, and fitting weights to them.

mod calibrate;
mod fit;
mod frame;
mod games_file;
mod model;
mod optimizer;
mod record;
mod samples;
mod self_play;
mod settings;
mod starts;
#[cfg(test)]
mod tests;

pub(crate) use calibrate::Calibration;
pub(crate) use fit::Fit;
pub(crate) use games_file::{Reader, Writer};
pub(crate) use record::{Moment, Record};
pub(crate) use samples::Samples;
pub(crate) use self_play::SelfPlay;
pub(crate) use settings::Settings;
