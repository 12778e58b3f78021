//! Finds out whether a win can be forced in the game as it stands.
//!
//! Tables and proofs know nothing of the positions that have stood twice or of the counts that end
//! a game, and tables may lack their distances. So this is a small search of its own, over winning
//! turns only, for the turns that the winner needs. A position that has stood twice is barred. No
//! other repetition matters, since the quickest win has none. With distances and an ordinary
//! history it never leaves the root.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Oracle, is_pending_read};
use crate::board::Bitboard;
use crate::proof::Flaw;
use crate::rules::{Game, Position, RuleSet, Side, Start, State, mix};
use crate::tablebase::Value;

const MAX_PLY: u32 = 400;
/// Where no limit ends the deepening, a win that is still in doubt at this depth is suspected of
/// going round in circles.
const DEPTH_OF_DOUBT: u32 = 24;
const MAX_POSITIONS_IN_DOUBT: usize = 50_000;

// Work is counted in look-ups of the conversion table, each about a twentieth of a microsecond.
const WORK_OF_A_PROBE: u64 = 8;
const WORK_OF_A_DISTANCE: u64 = 128;
const WORK_BETWEEN_POLLS: u64 = 512;
/// With more men than this most probes must unpack a block, and cost as much as a distance.
const MEN_KEPT_UNPACKED: u32 = 7;

/// When the search gives up.
#[derive(Clone, Copy)]
pub(crate) struct Patience<'a> {
    pub work: u64,
    pub is_late: &'a dyn Fn() -> bool,
    /// Whether it is too late even to look a turn up.
    pub is_overdue: &'a dyn Fn() -> bool,
}

/// What the game makes of a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    /// It holds, and perhaps it is known in how many turns a man leaves, the root's included.
    Fits(Option<u32>),
    /// It holds, and ends the game within so many turns.
    EndsIn(u32),
    Fails,
    /// The one strategy that the proof has fails. Another may not.
    LeavesProof,
    Open,
}

impl Fit {
    pub fn holds(self) -> bool {
        matches!(self, Fit::Fits(_) | Fit::EndsIn(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Milestone {
    /// A man leaves the board or is placed, and the game is still won with its fresh count.
    Removal,
    /// The game ends, which takes far more searching: for a move limit that is near.
    End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    LookUp,
    Search,
}

enum Interruption {
    OutOfPatience,
    Flaw(Flaw),
}

impl From<Flaw> for Interruption {
    fn from(flaw: Flaw) -> Interruption {
        Interruption::Flaw(flaw)
    }
}

/// Bounds on the turns, counting both sides', that the winner needs to reach the milestone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Span {
    least: u32,
    most: u32,
}

impl Span {
    /// The milestone cannot be forced.
    const NEVER: Span = Span::exactly(u32::MAX);
    /// The most turns that can be allowed: all that [`Span::NEVER`] does not fit in.
    const NO_LIMIT: u32 = u32::MAX - 1;

    const fn exactly(turns: u32) -> Span {
        Span { least: turns, most: turns }
    }

    const fn at_least(turns: u32) -> Span {
        Span { least: turns, ..Span::NEVER }
    }

    fn fits(self, allowed: u32) -> bool {
        self.most <= allowed
    }

    fn exceeds(self, allowed: u32) -> bool {
        self.least > allowed
    }

    fn a_turn_earlier(self) -> Span {
        Span { least: self.least.saturating_add(1), most: self.most.saturating_add(1) }
    }

    fn intersection(self, other: Span) -> Span {
        Span { least: self.least.max(other.least), most: self.most.min(other.most) }
    }
}

/// What has been worked out, kept so that each turn goes on from the last.
#[derive(Default)]
pub(crate) struct ConversionTable {
    /// The rule set and the quiet limit that every span takes for granted.
    premises: Option<(RuleSet, Option<u32>)>,
    /// For each site, its image under each symmetry of the board.
    images: Vec<[Bitboard; 8]>,
    /// One map would stall a turn whenever it grew.
    shards: Vec<FxHashMap<u64, [u16; 2]>>,
    len: usize,
}

impl ConversionTable {
    /// What fits in 34 MiB.
    const CAPACITY: usize = 1_750_000;
    const SHARDS: usize = 64;

    /// Forgets everything if it was for other rules, or if there is little room left.
    fn prepare(&mut self, game: &Game) {
        let (rule_set, board) = (game.position().rule_set(), game.position().rules().board);
        let premises = Some((rule_set, game.quiet_turn_limit()));
        if self.premises != premises || self.len > Self::CAPACITY / 8 * 7 {
            let (symmetries, mut images) = (board.symmetries(), vec![[Bitboard::EMPTY; 8]; 64]);
            for site in board.sites() {
                images[site.index()] = std::array::from_fn(|index| {
                    Bitboard::of(board.image(symmetries[index % symmetries.len()], site))
                });
            }
            let shards = vec![FxHashMap::default(); Self::SHARDS];
            *self = ConversionTable { premises, images, shards, len: 0 };
        }
    }

    /// The one image that stands for all those of a state without bars.
    fn canonical(&self, state: &State) -> State {
        let [us, them, marked] = [state.us, state.them, state.marked].map(|men| {
            men.into_iter().fold([Bitboard::EMPTY; 8], |all, man| {
                std::array::from_fn(|index| all[index] | self.images[man.index()][index])
            })
        });
        let least = (0..8).min_by_key(|&at| (us[at].0, them[at].0, marked[at].0)).unwrap_or(0);
        State { us: us[least], them: them[least], marked: marked[least], ..*state }
    }

    fn get(&self, key: u64) -> Option<Span> {
        let widen = |turns| if turns == u16::MAX { u32::MAX } else { u32::from(turns) };
        let [least, most] = self.shards[key as usize % Self::SHARDS].get(&key)?.map(widen);
        Some(Span { least, most })
    }

    fn set(&mut self, key: u64, span: Span) {
        let narrow = [span.least, span.most].map(|turns| turns.try_into().unwrap_or(u16::MAX));
        let shard = &mut self.shards[key as usize % Self::SHARDS];
        self.len += usize::from(shard.insert(key, narrow).is_none());
    }
}

/// A placement restarts the count as a removal does, and leaves as many men.
fn most_men_after_removal(state: &State) -> u32 {
    state.men_in_all() - u32::from(state.our_hand == 0 && state.their_hand == 0)
}

pub(super) struct Conversion<'a> {
    oracle: &'a Oracle<'a>,
    game: &'a Game,
    winner: Side,
    table: &'a mut ConversionTable,
    milestone: Milestone,
    /// Whether positions that the oracle does not know are searched too, and not taken for lost.
    goes_beyond_proof: bool,
    /// See [`Oracle::men_within_limit`].
    men_within_limit: u32,
    barred: FxHashSet<State>,
    /// Stands for `barred` and `winner` in the key of a position that can reach one of them.
    barred_key: u64,
    /// The least distance of a barred position. A win that is no longer than this passes none.
    nearest_barred: u32,
    ply: u32,
    work: u64,
    next_poll: u64,
    patience: Patience<'a>,
}

impl<'a> Conversion<'a> {
    pub fn new(
        oracle: &'a Oracle<'a>,
        game: &'a Game,
        winner: Side,
        table: &'a mut ConversionTable,
        patience: Patience<'a>,
    ) -> Result<Conversion<'a>, Flaw> {
        let (mut nearest_barred, mut barred_key) = (u32::MAX, winner as u64);
        let mut barred = FxHashSet::default();
        for state in game.stood_twice() {
            let start = Start { state, quiet_turns: 0, move_number: 1 };
            let position = game.position().rule_set().position(start);
            barred.insert(state);
            barred_key ^= mix(state.key(position.rules()), state.side as u64);
            let distance = match (oracle.bounds(&position)?.exact(), state.side == winner) {
                (Some(Value::Win), true) => oracle.win_distance(&position)?,
                (Some(Value::Loss), false) => oracle.loss_distance(&position)?,
                _ => continue,
            };
            nearest_barred = nearest_barred.min(distance.unwrap_or(0));
        }
        table.prepare(game);
        Ok(Conversion {
            oracle,
            game,
            winner,
            table,
            milestone: Milestone::Removal,
            goes_beyond_proof: false,
            men_within_limit: oracle.men_within_limit(game)?,
            barred,
            barred_key,
            nearest_barred,
            ply: 0,
            work: 0,
            next_poll: 0,
            patience,
        })
    }

    /// Lets it try what the proof has no word on, which is far more work.
    pub fn beyond_proof(self) -> Conversion<'a> {
        Conversion { goes_beyond_proof: true, ..self }
    }

    /// Examines the positions after some root turns, until the fits found are `enough` or patience
    /// is gone. The oracle calls all of them won, unless the search goes beyond the proof.
    pub fn examine(
        mut self,
        positions: &[Position],
        enough: impl Fn(&[Fit]) -> bool,
    ) -> Result<Vec<Fit>, Flaw> {
        let (root, mut fits) = (self.game.position(), vec![Fit::Open; positions.len()]);
        let in_hand = self.quiet_turns_in_hand(root);
        // A win by the very last turn comes too late.
        let milestones = match root.turns_until_move_limit().map(|turns| turns - 1) {
            None => vec![(Milestone::Removal, in_hand)],
            Some(left) if self.goes_beyond_proof => vec![(Milestone::End, left)],
            Some(left) => {
                let spare = left.saturating_sub(self.longest_after_removal()?);
                vec![(Milestone::Removal, in_hand.min(spare)), (Milestone::End, left)]
            }
        };
        for (milestone, allowed) in milestones {
            self.milestone = milestone;
            if !enough(&fits)
                && let Err(Interruption::Flaw(flaw)) =
                    self.deepen(positions, allowed, &mut fits, &enough)
            {
                return Err(flaw);
            }
        }
        Ok(fits)
    }

    /// On the way to a removal it deepens, so that the quickest wins are found first. On the way to
    /// the end any win will do, and showing that none is quicker would cost far more than finding it.
    fn deepen(
        &mut self,
        positions: &[Position],
        allowed: u32,
        fits: &mut [Fit],
        enough: &impl Fn(&[Fit]) -> bool,
    ) -> Result<(), Interruption> {
        let to_end = self.milestone == Milestone::End;
        let is_final = to_end || self.game.position().turns_until_move_limit().is_none();
        let depths = if to_end { allowed..=allowed } else { 1..=allowed.min(MAX_PLY) };
        let mut must_wait = false;
        let searches = depths.map(|depth| (depth, Method::Search));
        for (depth, method) in [(allowed, Method::LookUp)].into_iter().chain(searches) {
            for (index, position) in positions.iter().enumerate() {
                if method == Method::Search && enough(fits) || (self.patience.is_overdue)() {
                    return Ok(());
                } else if fits[index] != Fit::Open {
                    continue;
                }
                let is_sure =
                    self.goes_beyond_proof || self.oracle.tablebase.covers(position.state());
                if (allowed, depth) == (Span::NO_LIMIT, DEPTH_OF_DOUBT) {
                    // What this learns is in the table. If it gives up, the deepening may yet succeed.
                    _ = self.span(position, allowed, method);
                }
                fits[index] = match self.turn_to(position, depth, method) {
                    Ok(span) if span.fits(depth) && to_end => Fit::EndsIn(span.most),
                    Ok(span) if span.fits(depth) => Fit::Fits(Some(span.most)),
                    Ok(span) if span.exceeds(allowed) && is_final && is_sure => Fit::Fails,
                    Ok(span) if span.exceeds(allowed) && is_final => Fit::LeavesProof,
                    Ok(_) => Fit::Open,
                    // The other turns go on, so that all their bytes are asked for at once.
                    Err(Interruption::Flaw(flaw)) if is_pending_read(&flaw) => {
                        must_wait = true;
                        Fit::Open
                    }
                    Err(interruption) => return Err(interruption),
                };
            }
            if must_wait {
                break;
            }
        }
        Ok(())
    }

    /// The span of the turn that leads to `next`, that turn included.
    fn turn_to(
        &mut self,
        next: &Position,
        allowed: u32,
        method: Method,
    ) -> Result<Span, Interruption> {
        if self.milestone == Milestone::End || next.quiet_turns() > 0 {
            return Ok(self.span(next, allowed.saturating_sub(1), method)?.a_turn_earlier());
        }
        let fresh = self.quiet_turns_in_hand(next);
        Ok(match self.span(next, fresh, method)? {
            rest if rest.fits(fresh) => Span::exactly(1),
            rest if rest.exceeds(fresh) => Span::NEVER,
            _ => Span::at_least(1),
        })
    }

    /// After a search the span either fits in `allowed` or exceeds it.
    fn span(
        &mut self,
        position: &Position,
        allowed: u32,
        method: Method,
    ) -> Result<Span, Interruption> {
        let (key, known) = self.look_up(position, allowed)?;
        if method == Method::LookUp || known.fits(allowed) || known.exceeds(allowed) {
            return Ok(known);
        }
        self.check_patience()?;
        self.ply += 1;
        let found = match allowed {
            Span::NO_LIMIT => self.search_without_limit(position),
            _ => self.search(position, allowed),
        };
        self.ply -= 1;
        // A line that came back to this position may have learned something of it meanwhile.
        let span = found?.intersection(self.table.get(key).unwrap_or(known));
        self.table.set(key, span);
        Ok(span)
    }

    fn search(&mut self, position: &Position, allowed: u32) -> Result<Span, Interruption> {
        let is_winners_turn = position.side_to_move() == self.winner;
        let mut options = Vec::new();
        for turn in position.turns() {
            let next = position.after(turn);
            match self.turn_to(&next, allowed, Method::LookUp)? {
                span if is_winners_turn && span.fits(allowed) => {
                    return Ok(Span { least: 0, ..span });
                }
                span if !is_winners_turn && span.exceeds(allowed) => {
                    return Ok(Span::at_least(span.least));
                }
                span => options.push((span, next)),
            }
        }
        if is_winners_turn {
            options.sort_by_key(|(span, next)| (next.state().men_in_all(), span.least));
        } else {
            options.sort_by_key(|(span, next)| Reverse((next.state().men_in_all(), span.least)));
        }
        let (mut least, mut most) = (u32::MAX, 0);
        for (mut span, next) in options {
            if !span.fits(allowed) && !span.exceeds(allowed) {
                span = self.turn_to(&next, allowed, Method::Search)?;
            }
            match (is_winners_turn, span.fits(allowed)) {
                (true, true) => return Ok(Span { least: 0, ..span }),
                (false, false) => return Ok(Span::at_least(span.least)),
                _ => (least, most) = (least.min(span.least), most.max(span.most)),
            }
        }
        Ok(if is_winners_turn { Span::at_least(least) } else { Span { least: 0, most } })
    }

    /// With no limit, no depth shows that a win fails. So this lists the positions that are in doubt,
    /// and works back from the wins. If that does not reach `start`, the loser can keep the game
    /// among them for ever.
    fn search_without_limit(&mut self, start: &Position) -> Result<Span, Interruption> {
        let (mut positions, mut numbers) = (vec![*start], FxHashMap::default());
        // For each position, those that lead to it, and how many more of its turns must be wins.
        let (mut parents, mut lacking, mut wins) = (vec![Vec::new()], Vec::new(), Vec::new());
        let mut longest_known = 0;
        while let Some(&position) = positions.get(lacking.len()) {
            if positions.len() > MAX_POSITIONS_IN_DOUBT {
                return Err(Interruption::OutOfPatience);
            }
            self.check_patience()?;
            let (number, (_, span)) = (lacking.len(), self.look_up(&position, Span::NO_LIMIT)?);
            if span.fits(Span::NO_LIMIT) {
                wins.push(number);
                longest_known = longest_known.max(span.most);
            }
            let is_in_doubt = !span.fits(Span::NO_LIMIT) && !span.exceeds(Span::NO_LIMIT);
            let turns = if is_in_doubt { position.turns() } else { Vec::new() };
            lacking.push(if position.side_to_move() == self.winner { 1 } else { turns.len() });
            for next in turns.into_iter().map(|turn| position.after(turn)) {
                let child = *numbers.entry(*next.state()).or_insert_with(|| {
                    positions.push(next);
                    parents.push(Vec::new());
                    positions.len() - 1
                });
                parents[child].push(number);
            }
        }
        while let Some(win) = wins.pop() {
            if win == 0 {
                return Ok(Span { least: 0, most: longest_known + positions.len() as u32 });
            }
            for &parent in &parents[win] {
                wins.extend((lacking[parent] == 1).then_some(parent));
                lacking[parent] = lacking[parent].saturating_sub(1);
            }
        }
        Ok(Span::NEVER)
    }

    /// What is known of a position, and the key under which to record more.
    fn look_up(&mut self, position: &Position, allowed: u32) -> Result<(u64, Span), Flaw> {
        self.work += 1;
        let (state, rules) = (position.state(), position.rules());
        let may_be_barred = !self.barred.is_empty()
            && state.men_in_all() == self.game.position().state().men_in_all();
        if may_be_barred && self.barred.contains(state) {
            return Ok((0, Span::NEVER));
        }
        let is_covered = self.oracle.tablebase.covers(state);
        let is_enough_to_be_won = self.milestone == Milestone::Removal
            && position.quiet_turns() == 0
            && state.men_in_all() <= self.men_within_limit;
        let kind = [
            is_enough_to_be_won,
            self.milestone == Milestone::End,
            state.side == self.winner,
            !is_covered && self.goes_beyond_proof,
            !is_covered && state.side == Side::Black,
        ];
        let kind = kind.into_iter().fold(0, |bits, bit| 2 * bits + u64::from(bit));
        let key = match (may_be_barred, is_covered) {
            (true, _) => mix(state.key(rules), self.barred_key),
            (false, true) => self.table.canonical(state).key(rules),
            (false, false) => state.key(rules),
        };
        let key = mix(key, kind);
        let span = match self.table.get(key) {
            Some(span) => span,
            None => {
                let span = self.ask_oracle(position, is_enough_to_be_won, may_be_barred)?;
                self.table.set(key, span);
                span
            }
        };
        // On the way to a removal the count of quiet turns is what sets `allowed`. On the way to
        // the end it is a limit of its own, and where it can bind it is part of the position.
        let in_hand = self.quiet_turns_in_hand(position);
        if self.milestone == Milestone::Removal || allowed <= in_hand || span.fits(in_hand) {
            return Ok((key, span));
        }
        let key = mix(key, in_hand.into());
        let untried = if in_hand == 0 { Span::NEVER } else { Span::at_least(span.least) };
        Ok((key, self.table.get(key).unwrap_or(untried)))
    }

    fn ask_oracle(
        &mut self,
        position: &Position,
        is_enough_to_be_won: bool,
        may_be_barred: bool,
    ) -> Result<Span, Flaw> {
        let (state, men) = (position.state(), position.state().men_in_all());
        let reached = |is_won| Ok(if is_won { Span::exactly(0) } else { Span::NEVER });
        if let Some(outcome) = state.outcome(position.rules()) {
            return reached(outcome.winner == Some(self.winner));
        }
        let is_winners_turn = state.side == self.winner;
        let (least, most) = if !self.oracle.tablebase.covers(state) {
            self.work += WORK_OF_A_DISTANCE;
            let rank = if is_winners_turn { Oracle::win_distance } else { Oracle::loss_distance };
            match rank(self.oracle, position)? {
                None if self.goes_beyond_proof => return Ok(Span::at_least(1)),
                Some(rank) if !is_enough_to_be_won => (1, Some(rank)),
                rank => return reached(rank.is_some()),
            }
        } else {
            // Where the loser has just moved from a lost position, this one is won.
            let is_won = is_winners_turn && !self.goes_beyond_proof || {
                let is_unpacked = men <= MEN_KEPT_UNPACKED;
                self.work += if is_unpacked { WORK_OF_A_PROBE } else { WORK_OF_A_DISTANCE };
                let won = if is_winners_turn { Value::Win } else { Value::Loss };
                self.oracle.tablebase.value(state)? == won
            };
            if is_enough_to_be_won || !is_won {
                return reached(is_won);
            } else if is_winners_turn {
                return Ok(Span::at_least(1));
            }
            let distance = self.oracle.loss_distance(position)?;
            self.work += distance.filter(|&turns| turns > 1).map_or(0, |_| WORK_OF_A_DISTANCE);
            // Tables count the turn that a blocked side cannot make.
            (distance.map_or(1, |turns| (turns - 1).max(1)), distance)
        };
        let holds_here = |&turns: &u32| {
            self.milestone == Milestone::Removal
                && most_men_after_removal(state) <= self.men_within_limit
                && (turns <= self.nearest_barred || !may_be_barred)
        };
        Ok(Span { least, most: most.filter(holds_here).unwrap_or(u32::MAX) })
    }

    /// The most turns that a win takes from the root's next removal to its end.
    fn longest_after_removal(&self) -> Result<u32, Flaw> {
        let root = self.game.position().state();
        let fewer_men = most_men_after_removal(root);
        if fewer_men > self.men_within_limit {
            return Ok(u32::MAX);
        }
        let placing = 2 * u32::from(root.our_hand.max(root.their_hand));
        let stages = self.oracle.longest_stages(fewer_men)?.into_iter().skip(1);
        Ok(stages.fold(placing, u32::saturating_add))
    }

    /// The turns in which a man must leave the board or the game end.
    fn quiet_turns_in_hand(&self, position: &Position) -> u32 {
        let left = |limit: u32| limit.saturating_sub(position.quiet_turns()).min(Span::NO_LIMIT);
        self.game.quiet_turn_limit().map_or(Span::NO_LIMIT, left)
    }

    fn check_patience(&mut self) -> Result<(), Interruption> {
        if self.work >= self.next_poll {
            let is_full = self.table.len >= ConversionTable::CAPACITY;
            if is_full || self.work >= self.patience.work || (self.patience.is_late)() {
                return Err(Interruption::OutOfPatience);
            }
            self.next_poll = self.work + WORK_BETWEEN_POLLS;
        }
        if self.ply < MAX_PLY { Ok(()) } else { Err(Interruption::OutOfPatience) }
    }
}
