//! UGI and UCI: the serving side and the client side.

#[cfg(feature = "cli")]
pub(crate) mod client;
