//! The rules and their notation, through the library's public interface.

mod against_plain;
mod endings;
mod notation;
mod plain;
mod recorded;
mod strategies;
mod symmetry;
