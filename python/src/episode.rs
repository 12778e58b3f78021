//! A game that is played action by action, as both environments do.

use alquerque_engine::{Engine, Game, PartialTurn, Position, Score, Turn, Value};

use crate::arrays::Points;
use crate::observation::{Row, Sight, observe};
use crate::past::Past;

/// An action is the index of a point to enter, or one more than the last to end the turn.
pub struct Episode {
    pub start: Position,
    pub past: Past,
    /// As the turn began.
    pub position: Position,
    partial: PartialTurn,
    times_stood: u32,
    turns_left: u64,
    pub is_terminated: bool,
    quiet_limit: Option<u32>,
    draws_by_repetition: bool,
}

/// What an action has led to.
#[derive(Default)]
pub struct Effect {
    /// The turn, if it is whole.
    pub turn: Option<Turn>,
    /// For the side that acted.
    pub reward: f32,
}

impl Episode {
    /// The game must not be over at `start`.
    pub fn new(start: Position, max_turns: u64) -> Episode {
        let game = Game::new(start);
        Episode {
            start,
            past: Past::new(start),
            position: start,
            partial: PartialTurn::new(start),
            times_stood: 1,
            turns_left: max_turns,
            is_terminated: false,
            quiet_limit: game.quiet_turn_limit(),
            draws_by_repetition: game.draws_by_repetition(),
        }
    }

    /// The same as a new one of the same rule set, in the memory of this.
    pub fn restart(&mut self, start: Position, max_turns: u64) {
        self.past.restart(start);
        (self.start, self.position, self.partial) = (start, start, PartialTurn::new(start));
        (self.times_stood, self.turns_left, self.is_terminated) = (1, max_turns, false);
    }

    pub fn is_truncated(&self) -> bool {
        self.turns_left == 0 && !self.is_terminated
    }

    pub fn is_over(&self) -> bool {
        self.turns_left == 0 || self.is_terminated
    }

    pub fn allows(&self, points: &Points, action: usize) -> bool {
        !self.is_over()
            && match points.all.get(action) {
                Some(&point) => self.partial.allows(point),
                None => action == points.all.len() && self.partial.turn().is_some(),
            }
    }

    pub fn legal_actions(&self, points: &Points) -> Vec<usize> {
        (0..=points.all.len()).filter(|&action| self.allows(points, action)).collect()
    }

    /// Why an action that it does not [allow](Episode::allows) is refused.
    pub fn refusal(&self, points: &Points, action: i64) -> String {
        let point = usize::try_from(action).ok().and_then(|index| points.all.get(index));
        let cause = match point.map(|&point| self.partial.clone().enter(point)) {
            Some(Err(cause)) => cause.to_string(),
            _ if action == points.all.len() as i64 => "the turn cannot end here".to_owned(),
            _ => format!("the actions are from 0 to {}", points.all.len()),
        };
        format!(
            "action {action} is illegal ({cause}): choose from {:?}",
            self.legal_actions(points)
        )
    }

    /// Takes an action that it [allows](Episode::allows). A turn that cannot go on ends by itself.
    pub fn step(&mut self, points: &Points, action: usize) -> Effect {
        self.past.add_action(action as u8);
        let origin = self.partial.moving_man();
        if let Some(&point) = points.all.get(action) {
            self.partial.enter(point).expect("the action is legal");
            if self.has_choice() {
                return Effect::default();
            }
        }
        let turn = self.partial.turn().expect("a turn that cannot go on is whole");
        let mover = self.position.side_to_move();
        self.position = self.position.after(turn);
        self.partial = PartialTurn::new(self.position);
        (self.times_stood, self.turns_left) = (1, self.turns_left - 1);
        let mut may_repeat = false;
        match origin.filter(|_| self.draws_by_repetition && !turn.is_irreversible()) {
            Some(origin) => may_repeat = self.past.add_step(mover, [points.index(origin), action]),
            None => self.past.begin_anew(self.position),
        }
        let mut reward = 0.0;
        if may_repeat || self.is_at_limit() || !self.has_choice() {
            let game = self.past.game(points);
            let outcome = game.outcome();
            (self.times_stood, self.is_terminated) = (game.times_stood(), outcome.is_some());
            if let Some(winner) = outcome.and_then(|outcome| outcome.winner) {
                reward = if winner == mover { 1.0 } else { -1.0 };
            }
        }
        Effect { turn: Some(turn), reward }
    }

    fn has_choice(&self) -> bool {
        self.partial.choices().next().is_some()
    }

    fn is_at_limit(&self) -> bool {
        self.quiet_limit.is_some_and(|limit| self.position.quiet_turns() >= limit)
            || self.position.turns_until_move_limit() == Some(0)
    }

    pub fn observe(&self, points: &Points, rows: &mut [Row]) {
        let Episode { ref position, ref partial, quiet_limit, times_stood, .. } = *self;
        observe(Sight { position, partial, quiet_limit, times_stood }, points, rows);
    }

    /// Sets the entry of each legal action to 1.
    pub fn mark_legal_actions(&self, points: &Points, mask: &mut [i8]) {
        if !self.is_over() {
            self.partial.choices().for_each(|point| mask[points.index(point)] = 1);
            mask[points.all.len()] = self.partial.turn().is_some().into();
        }
    }

    /// For the side to move. In mid-turn it is that of the best turn that can still be made.
    pub fn value(&mut self, points: &Points, engine: &Engine) -> Option<Value> {
        let game = self.past.game(points);
        if self.partial.is_empty() {
            return engine.exact_score(game)?.value();
        }
        best_value(&engine.turn_scores(game), |turn| self.partial.leads_to(turn))
    }

    /// For the side that takes it, of every action. An illegal one has none.
    pub fn action_values(&mut self, points: &Points, engine: &Engine) -> Vec<Option<Value>> {
        let scores = engine.turn_scores(self.past.game(points));
        let value = |action| {
            self.allows(points, action).then_some(())?;
            let Some(&point) = points.all.get(action) else {
                return best_value(&scores, |turn| self.partial.turn() == Some(turn));
            };
            let mut next = self.partial.clone();
            next.enter(point).ok()?;
            best_value(&scores, |turn| next.leads_to(turn))
        };
        (0..=points.all.len()).map(value).collect()
    }
}

fn best_value(scores: &[(Turn, Option<Score>)], is_open: impl Fn(Turn) -> bool) -> Option<Value> {
    let open = scores.iter().filter(|&&(turn, _)| is_open(turn)).map(|&(_, score)| score);
    let mut are_all_known = true;
    let best = open.inspect(|score| are_all_known &= score.is_some()).max()??.value()?;
    (are_all_known || best == Value::Win).then_some(best)
}
