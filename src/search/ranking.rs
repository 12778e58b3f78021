//! The turns that a search chooses from, ranked by what the tables and proofs make of them in the
//! game being played. The search then chooses among those of the best rating.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::score::{DRAW, distance_to_end};
use super::{Budget, Limits};
use crate::eval::is_decisive;
use crate::knowledge::{
    ConversionTable, Fit, Inquiry, Oracle, Patience, Prospect, Score, is_pending_read,
};
use crate::proof::{Bounds, Flaw};
use crate::rules::{Game, Turn};
use crate::tablebase::Value;

/// What a search without a clock spends on a win that needs it, at least and for each turn of its
/// depth: some tenths of a second.
const UNTIMED_WORK: u64 = 6_000_000;
/// Only a set-up has more. Asking a proof about it would list them all again, whatever the time.
const MAX_TURNS_IN_PROOF: usize = 1000;
/// Stands for a distance that is unknown or longer.
const LONG_DISTANCE: u32 = 500;

/// Those that remove most men first. Of many thousands of captures, it lists those that the limits
/// leave time for.
pub(crate) fn root_turns(game: &Game, limits: &Limits, budget: &Budget<'_>) -> Vec<Turn> {
    let position = game.position();
    // Listing a capture costs about as much as a node.
    let is_short_of_nodes =
        limits.nodes.is_some_and(|nodes| nodes < 1000) || limits.depth == Some(0);
    // The other half of the time is for sorting and searching them.
    let is_stopped = || is_short_of_nodes || budget.is_spent() || budget.is_half_gone();
    let mut seen = FxHashSet::default();
    let legal = limits.turns.iter().filter_map(|turn| position.turn_along(&turn.route()).ok());
    let mut turns: Vec<Turn> = legal.filter(|&turn| seen.insert(turn)).collect();
    if game.outcome().is_some() {
        turns.clear();
    } else if turns.is_empty() {
        turns = position.turns_until(&is_stopped);
    }
    turns.sort_by_cached_key(|turn| Reverse(turn.men_removed()));
    turns
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    /// The tables or the proof call it lost.
    Losing(Score),
    /// Outside the proof that the root is in.
    Unproved,
    Draw,
    /// Proved not to lose. It may do better.
    NoLoss,
    /// The tables or the proof call it won, and the game does not bear that out.
    Hopeful(Score),
    /// The search has seen a win.
    FoundWin,
    Win(Score),
}

/// Better turns compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rating {
    class: Class,
    /// For a win in doubt, less its distance; for a loss in doubt, its distance; for a draw, the
    /// thousandths of the opponent's replies that lose.
    preference: i32,
}

impl Rating {
    pub const FOUND_WIN: Rating = Rating::plain(Class::FoundWin);

    const fn plain(class: Class) -> Rating {
        Rating { class, preference: 0 }
    }

    /// Whether a turn that is rated lower may yet be better.
    pub fn is_a_floor(self) -> bool {
        matches!(self.class, Class::NoLoss | Class::Hopeful(Score::WinOrDraw))
    }

    /// The score to report, given the search's own.
    pub fn score(self, searched: i32) -> Score {
        let known = match self.class {
            Class::Unproved | Class::FoundWin => return Score::from_search(searched),
            Class::NoLoss => return Score::from_search(searched.max(DRAW)),
            Class::Draw => Score::Draw,
            Class::Losing(score) | Class::Hopeful(score) | Class::Win(score) => score,
        };
        let found = Score::from_search(searched);
        let says_more = match known.value() {
            Some(_) => distance_to_end(searched).is_some() && found.value() == known.value(),
            None => is_decisive(searched) && (searched > 0) == (known == Score::WinOrDraw),
        };
        if says_more { found } else { known }
    }
}

/// What exact knowledge adds to a search.
#[derive(Default)]
pub(crate) struct Ranking {
    /// Empty when neither the tables nor a proof have the root.
    pub(super) ratings: FxHashMap<Turn, Rating>,
    /// Whether the search is to probe the tables. Where they have decided the root, that would only
    /// make all that is left to choose from look alike.
    pub(super) probes: bool,
    /// With more men than this a win in the tables may be cursed, so a probe proves only a draw.
    pub(super) men_within_limit: u32,
}

/// One search's call for a [`Ranking`].
pub(crate) struct Ranker<'a> {
    pub game: &'a Game,
    pub turns: &'a [Turn],
    pub limits: &'a Limits,
    pub budget: &'a Budget<'a>,
    /// How many of the best turns must be told apart.
    pub line_count: usize,
}

impl Ranker<'_> {
    pub fn rank(&self, oracle: &Oracle<'_>, table: &mut ConversionTable) -> Result<Ranking, Flaw> {
        let Ranker { game, turns, limits, budget, .. } = *self;
        let (root, mut ratings) = (game.position(), FxHashMap::default());
        let is_covered = oracle.tablebase.covers(root.state());
        if is_covered
            || turns.len() <= MAX_TURNS_IN_PROOF && oracle.bounds(root)? != Bounds::UNKNOWN
        {
            let work = match (limits.nodes, limits.depth) {
                (Some(0), _) | (_, Some(0)) => 0,
                (Some(nodes), _) => nodes.max(UNTIMED_WORK),
                (None, Some(depth)) => UNTIMED_WORK * u64::from(depth),
                (None, None) => u64::MAX,
            };
            // Half of the turn's time is left to the search, which must choose if this finds nothing.
            let is_late = &|| budget.is_spent() || budget.is_half_gone();
            let patience = Patience { work, is_late, is_overdue: &|| budget.is_overdue() };
            ratings = self.rate(Inquiry { oracle, game, table, patience })?;
        }
        let is_open = ratings.values().max().is_none_or(|best: &Rating| best.is_a_floor());
        let probes = (is_open || !is_covered) && !oracle.tablebase.is_remote();
        let men_within_limit = match root.turns_until_move_limit() {
            None if probes => oracle.men_within_limit(game)?,
            _ => 0,
        };
        Ok(Ranking { ratings, probes, men_within_limit })
    }

    fn rate(&self, mut inquiry: Inquiry<'_>) -> Result<FxHashMap<Turn, Rating>, Flaw> {
        let (oracle, mut prospects) = (inquiry.oracle, inquiry.prospects(self.turns)?);
        let is_lost = |prospect: &&mut Prospect| prospect.bounds.most == Value::Loss;
        inquiry.examine(&mut prospects, Value::Win, self.line_count)?;
        // A lost turn is examined only if it will be played or shown.
        let others = self.turns.len() - prospects.iter_mut().filter(is_lost).count();
        if others >= self.line_count || inquiry.every_win_fits()? {
            prospects.iter_mut().filter(is_lost).for_each(|lost| lost.fit = Fit::Fits(None));
        } else {
            inquiry.examine(&mut prospects, Value::Loss, self.line_count - others)?;
        }

        if self.budget.is_overdue() && prospects.iter().any(|turn| turn.bounds.exact().is_none()) {
            // A turn that was not looked up may win, so a draw is only the least that the root is worth.
            let draws = prospects.iter_mut().filter(|turn| turn.bounds.least == Value::Draw);
            draws.for_each(|draw| draw.bounds.most = Value::Win);
        }
        let count = |value| prospects.iter().filter(|turn| turn.bounds.least == value).count();
        let sets_traps = count(Value::Win) == 0 && count(Value::Draw) > 1;
        let rate = |turn: &Prospect| Ok((turn.turn, self.rating(oracle, turn, sets_traps)?));
        let mut ratings = prospects.iter().map(rate).collect::<Result<FxHashMap<_, _>, Flaw>>()?;

        // Where history has spoilt a proved win, a draw is not all that there is to play for.
        let root = self.game.position();
        if ratings.values().all(|rating| rating.class <= Class::Hopeful(Score::CursedWin))
            && !oracle.tablebase.covers(root.state())
            && oracle.bounds(root)?.least == Value::Win
        {
            let safe = ratings.values_mut().filter(|rating| rating.class > Class::Unproved);
            safe.for_each(|rating| *rating = Rating::plain(Class::Unproved));
        }
        Ok(ratings)
    }

    fn rating(
        &self,
        oracle: &Oracle<'_>,
        prospect: &Prospect,
        sets_traps: bool,
    ) -> Result<Rating, Flaw> {
        let (root, turn) = (self.game.position(), prospect.turn);
        let distance = |value| {
            if self.budget.is_overdue() {
                return Ok(LONG_DISTANCE as i32);
            }
            let turns = match oracle.turn_distance(root, turn, value) {
                Err(flaw) if is_pending_read(&flaw) => None,
                turns => turns?,
            };
            Ok::<_, Flaw>(turns.unwrap_or(LONG_DISTANCE).min(LONG_DISTANCE) as i32)
        };
        let Some(score) = prospect.score().filter(|_| prospect.fit != Fit::LeavesProof) else {
            return Ok(Rating::plain(Class::Unproved));
        };
        let (class, preference) = match (prospect.bounds.least, prospect.bounds.most) {
            // The quickest way is best, so that every turn makes progress.
            (Value::Win, _) if prospect.fit.holds() => (Class::Win(score), 0),
            (Value::Win, _) => {
                // A winner that does not know the way should at least not go round, which bars positions.
                let (distance, next) = (distance(Value::Win)?, root.after(turn));
                let goes_round = distance == LONG_DISTANCE as i32
                    && self.game.repeatable().iter().any(|past| past.state() == next.state());
                (Class::Hopeful(score), -distance - i32::from(goes_round))
            }
            (Value::Draw, Value::Win) => (Class::NoLoss, 0),
            (Value::Draw, _) if sets_traps => (Class::Draw, self.share_of_traps(oracle, turn)?),
            (Value::Draw, _) => (Class::Draw, 0),
            // The search picks the toughest loss, unless the opponent may not get there in time.
            (_, Value::Loss) if prospect.fit.holds() => (Class::Losing(Score::TableLoss(None)), 0),
            (_, Value::Loss) if prospect.fit == Fit::Fails => (Class::Losing(score), 0),
            (_, Value::Loss) => (Class::Losing(score), distance(Value::Loss)?),
            (Value::Loss, _) => (Class::Unproved, 0),
        };
        Ok(Rating { class, preference })
    }

    /// The thousandths of the replies to a drawing turn that lose. The draw is safe already, so
    /// this may be cut short.
    fn share_of_traps(&self, oracle: &Oracle<'_>, turn: Turn) -> Result<i32, Flaw> {
        let root = self.game.position();
        let has_time = !self.budget.is_spent() && !self.budget.has_used(1.0);
        if !has_time
            || oracle.tablebase.is_remote()
            || !oracle.tablebase.covers(root.state())
            || self.game.outcome_after(turn).is_some()
        {
            return Ok(0);
        }
        let (losing, all) = oracle.tablebase.count_losing_turns(root.after(turn).state())?;
        Ok((1000 * losing / all.max(1)) as i32)
    }
}
