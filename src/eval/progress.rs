//! The part of the evaluation that is not learned. Weights foretell its change, so they depend on it.
//!
//! A result would rate all won positions alike. These terms grow all the way from a win to the end
//! of the game, so they show the search that way.

use super::Inputs;
use crate::rules::{Rules, State, Stepping};

pub(crate) const MAN: i32 = 100;
/// For each man of a lead, times the points of the board over the men on it: trading down.
const TRADE: i32 = 26;
/// For each point of territory.
const ROOM: i32 = 3;

#[inline(always)]
pub(crate) fn material(rules: Rules, state: &State) -> i32 {
    let (ours, theirs) = (state.us.len() as i32, state.them.len() as i32);
    let trade = TRADE * rules.board.sites().len() as i32;
    MAN * (ours - theirs) + trade * (ours - theirs) / (ours + theirs).max(1)
}

#[inline(always)]
pub(crate) fn progress(rules: Rules, state: &State, inputs: &Inputs) -> i32 {
    let [_, _, ours, theirs, ..] = inputs.counts;
    // Where men only go forward, a game comes to its end by itself.
    let room = if rules.stepping == Stepping::Forward { 0 } else { ROOM };
    material(rules, state) + room * (i32::from(ours) - i32::from(theirs))
}
