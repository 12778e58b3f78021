//! The rules and their notation, through the library's public interface.

mod against_plain;
mod boards;
mod endings;
mod hunts;
mod notation;
mod plain;
mod recorded;
mod rule_files;
mod strategies;
mod symmetry;
