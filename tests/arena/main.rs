//! `match`, `report` and `openings`, run as a user runs them.
#![cfg(all(unix, feature = "cli"))]

mod engines;
mod faults;
mod files;
mod levels;
mod playing;
mod reports;
mod rule_sets;
mod streams;
mod support;
