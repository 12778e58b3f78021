mod building;
#[allow(dead_code, reason = "the protocol tests use the rest")]
#[path = "../../protocol/engine.rs"]
mod client;
mod conversion;
mod damage;
mod folder;
mod hunts;
mod play;
mod probing;
mod protocol;
mod puzzles;
mod rule_sets;
mod slow_disk;
mod solving;
mod suites;
