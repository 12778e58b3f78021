//! The protocol and the command line around it, through the real binary.

#![cfg(feature = "cli")]

mod command_line;
mod commands;
mod engine;
mod faults;
mod manual;
mod ordering;
mod rule_files;
mod session;
mod xboard;
