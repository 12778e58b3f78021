//! Makes puzzles of those positions that are fit to be one.

use anyhow::Result;

use super::judge::{Judge, Verdict};
use crate::engine::Engine;
use crate::knowledge::Score;
use crate::puzzle::{Alternative, Difficulty, Puzzle, Step};
use crate::rules::{Game, Position, Turn};
use crate::search::{Limits, MaterialSearch, Signals};
use crate::tablebase::{Tablebase, Value};

const FEWEST_TURNS: usize = 4;
/// Of the solver. A puzzle that would need more is dropped.
const MAX_STEPS: usize = 6;
const MAX_REFUTATION_TURNS: usize = 5;
/// For each difficulty, the greatest depth at which a count of men first singles out the right turn.
const DEPTHS: [u32; 3] = [2, 3, 8];
/// Where nobody has to capture, even the simplest fork takes three turns.
const DEPTHS_WITHOUT_DUTY: [u32; 3] = [3, 4, 8];
/// In generated turns, for all those depths together.
const MAX_WORK: u64 = 3_000_000;
/// For choosing among turns of the same value.
const NODES: u64 = 1500;

pub(crate) struct Composer<'a> {
    tables: &'a Tablebase,
    judge: Judge<'a>,
    engine: Engine,
}

impl<'a> Composer<'a> {
    pub fn new(tables: &'a Tablebase) -> Result<Composer<'a>> {
        let mut engine = Engine::new();
        engine.set_hash(1)?;
        Ok(Composer { tables, judge: Judge::new(tables), engine })
    }

    /// It has no refutations yet: see [`Composer::refute`].
    pub fn compose(
        &mut self,
        position: Position,
        wanted: Option<Difficulty>,
    ) -> Result<Option<Puzzle>> {
        let turns = position.turns();
        // A huff that is pending would be the whole point, and paper shows it badly.
        if turns.len() < FEWEST_TURNS || position.state().marked.any() {
            return Ok(None);
        }
        let Some(verdict) = self.judge.narrow_verdict(position, 1)? else { return Ok(None) };
        let (&[right], Some(value)) = (&verdict.right_turns()[..], verdict.score.value()) else {
            return Ok(None);
        };
        let takes_most = turns.iter().all(|turn| turn.men_removed() <= right.men_removed());
        if right.men_removed() > 0 && takes_most {
            return Ok(None);
        }
        let measure = || {
            let is_free = position.rules().is_capture_optional();
            let depths = if is_free { DEPTHS_WITHOUT_DUTY } else { DEPTHS };
            let deepest = depths[wanted.unwrap_or(Difficulty::Hard) as usize];
            // To save a man that is simply attacked is as good as forced.
            let depth = depth_that_finds(&position, right, deepest)
                .filter(|&depth| depth > 1 || value == Value::Win)?;
            let difficulty = Difficulty::ALL[depths.iter().position(|&most| depth <= most)?];
            wanted.is_none_or(|wanted| wanted == difficulty).then_some(difficulty)
        };
        let Some(steps) = self.solve(position, verdict)? else { return Ok(None) };
        Ok(measure().map(|difficulty| Puzzle { position, value, difficulty, steps }))
    }

    /// Plays on while one turn is right, and then for one that collects the gain. `None` for a win
    /// that has nothing to show by then.
    fn solve(&mut self, start: Position, mut verdict: Verdict) -> Result<Option<Vec<Step>>> {
        let is_win = verdict.score.value() == Some(Value::Win);
        let (mut game, mut steps) = (Game::new(start), Vec::<Step>::new());
        while steps.len() < MAX_STEPS {
            let mut right = verdict.right_turns();
            let is_last = right.len() > 1;
            if is_last {
                right.retain(|&turn| turn.men_removed() > 0 || game.outcome_after(turn).is_some());
            }
            let Some(turn) = self.best_among(&game, right) else {
                steps.last_mut().into_iter().for_each(|last| last.reply = None);
                return Ok((!is_win).then_some(steps));
            };
            let others = alternatives(&verdict, turn);
            game.push(turn);
            let has_gained = is_win && is_gain_plain(&start, &game);
            if has_gained || is_last || game.outcome().is_some() {
                steps.push(Step { turn, reply: None, others });
                return Ok((has_gained || !is_win).then_some(steps));
            }
            let Some(reply) = self.hardest_reply(&game)? else { break };
            game.push(reply);
            steps.push(Step { turn, reply: Some(reply), others });
            let Some(next) = self.judge.verdict(&game)? else { break };
            verdict = next;
        }
        Ok(None)
    }

    /// A side that is lost holds out as well as the search can. One that has a draw keeps it, and
    /// leaves the greatest share of turns that lose.
    fn hardest_reply(&mut self, game: &Game) -> Result<Option<Turn>> {
        let Some(verdict) = self.judge.verdict(game)? else { return Ok(None) };
        let mut turns = verdict.right_turns();
        if verdict.score.value() == Some(Value::Draw) {
            let mut shares = Vec::new();
            for &turn in &turns {
                let after = game.position().after(turn);
                let (losing, all) = self.tables.count_losing_turns(after.state())?;
                // To offer a man also leaves one right turn, but that is no test.
                shares.push(((after.is_quiet(), 1000 * losing / all.max(1)), turn));
            }
            let most = shares.iter().map(|&(share, _)| share).max();
            shares.retain(|&(share, _)| Some(share) == most);
            turns = shares.into_iter().map(|(_, turn)| turn).collect();
        }
        Ok(self.best_among(game, turns))
    }

    /// Gives every wrong turn of a puzzle its refutation.
    pub fn refute(&mut self, puzzle: &mut Puzzle) -> Result<()> {
        let mut game = Game::new(puzzle.position);
        for step in &mut puzzle.steps {
            for wrong in step.others.iter_mut().filter(|other| other.value < puzzle.value) {
                let mut after = game.clone();
                after.push(wrong.turn);
                wrong.refutation = self.punishment(after, wrong.value == Value::Loss)?;
            }
            [Some(step.turn), step.reply].into_iter().flatten().for_each(|turn| game.push(turn));
        }
        Ok(())
    }

    /// Best play until the side to move has gained, if that `wins` and soon; or else only its first turn.
    fn punishment(&mut self, mut game: Game, wins: bool) -> Result<Vec<Turn>> {
        let (start, mut line) = (*game.position(), Vec::new());
        while line.len() < if wins { MAX_REFUTATION_TURNS } else { 1 } {
            let right = self.judge.sure_turns(&game)?;
            let Some(turn) = self.best_among(&game, right) else { break };
            game.push(turn);
            line.push(turn);
            if line.len() % 2 == 1 && is_gain_plain(&start, &game) {
                return Ok(line);
            }
        }
        line.truncate(1);
        Ok(line)
    }

    /// By a search without tables, which prefers what a person could see the point of.
    fn best_among(&mut self, game: &Game, turns: Vec<Turn>) -> Option<Turn> {
        if turns.len() < 2 {
            return turns.first().copied();
        }
        self.engine.forget();
        let limits = Limits { nodes: Some(NODES), turns, ..Limits::default() };
        self.engine.search(game, &limits, &Signals::new(), |_| {}).turn
    }
}

fn alternatives(verdict: &Verdict, played: Turn) -> Vec<Alternative> {
    let alternative = |&(turn, score): &(Turn, Option<Score>)| {
        Some(Alternative { turn, value: score?.value()?, refutation: Vec::new() })
    };
    let mut others: Vec<_> = verdict.turns.iter().filter_map(alternative).collect();
    others.retain(|other| other.turn != played);
    others.sort_by_cached_key(|other| other.turn.to_string());
    others
}

/// Whether the side that was to move at `start`, and has just moved, has won; or leads, by more than it
/// did, and cannot be caught up with by captures.
fn is_gain_plain(start: &Position, game: &Game) -> bool {
    let (rules, state) = (start.rules(), game.position().state());
    let before = start.state().lead(rules).max(0);
    game.outcome().is_some()
        || -state.lead(rules) > before
            && MaterialSearch::new(rules, MAX_WORK).lead_after(state, 0, None) > before
}

/// The least depth at which `right` leaves its side more men than any other turn does.
fn depth_that_finds(position: &Position, right: Turn, deepest: u32) -> Option<u32> {
    let mut search = MaterialSearch::new(position.rules(), MAX_WORK);
    let mut others = position.turns();
    others.retain(|&turn| turn != right);
    let found = (1..=deepest).find(|&depth| {
        let mut lead_after =
            |turn, floor| search.lead_after(position.after(turn).state(), depth - 1, floor);
        let lead = lead_after(right, None);
        others.iter().all(|&turn| lead_after(turn, Some(lead - 1)) < lead)
    });
    found.filter(|_| !search.is_exhausted())
}
