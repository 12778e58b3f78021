//! A game whose copies share their past.

use std::sync::Arc;
use std::{iter, mem};

use alquerque_engine::{Game, Position, Turn};

/// A copy costs two reference counts. The first turn played in one copies the recent turns alone.
#[derive(Clone)]
pub struct History {
    /// The game since the last turn before which nothing matters to its end.
    recent: Arc<Game>,
    /// The game before that, and the turn between them.
    earlier: Option<Arc<(History, Turn)>>,
    draw_rules: bool,
}

impl History {
    pub fn new(start: Position, draw_rules: bool) -> History {
        let mut game = Game::new(start);
        game.set_draw_rules(draw_rules);
        History { recent: Arc::new(game), earlier: None, draw_rules }
    }

    /// It has the whole game's position, outcome and exact value.
    pub fn recent(&self) -> &Game {
        &self.recent
    }

    pub fn draw_rules(&self) -> bool {
        self.draw_rules
    }

    pub fn start(&self) -> &Position {
        self.stages().last().unwrap_or(self).recent.start()
    }

    pub fn turns(&self) -> Vec<Turn> {
        let mut turns = Vec::new();
        for stage in self.stages() {
            turns.extend(stage.recent.turns().iter().rev());
            turns.extend(stage.earlier.as_deref().map(|&(_, turn)| turn));
        }
        turns.reverse();
        turns
    }

    pub fn whole(&self) -> Game {
        let mut game = Game::new(*self.start());
        game.set_draw_rules(self.draw_rules);
        self.turns().into_iter().for_each(|turn| game.push(turn));
        game
    }

    /// Plays a turn that is known to be legal.
    pub fn push(&mut self, turn: Turn) {
        if turn.is_irreversible() || !self.recent.draws_by_repetition() {
            let next = History::new(self.recent.position().after(turn), self.draw_rules);
            self.earlier = Some(Arc::new((mem::replace(self, next), turn)));
        } else {
            Arc::make_mut(&mut self.recent).push(turn);
        }
    }

    pub fn undo(&mut self) -> Option<Turn> {
        if !self.recent.turns().is_empty() {
            return Arc::make_mut(&mut self.recent).undo();
        }
        let (earlier, turn) = Arc::unwrap_or_clone(self.earlier.take()?);
        *self = earlier;
        Some(turn)
    }

    /// The latest first.
    fn stages(&self) -> impl Iterator<Item = &History> {
        iter::successors(Some(self), |stage| stage.earlier.as_deref().map(|(earlier, _)| earlier))
    }
}

impl PartialEq for History {
    fn eq(&self, other: &History) -> bool {
        (self.draw_rules, self.start()) == (other.draw_rules, other.start())
            && self.turns() == other.turns()
    }
}

/// In a loop, since recursion through a long game would overflow the stack.
impl Drop for History {
    fn drop(&mut self) {
        let mut earlier = self.earlier.take();
        while let Some((mut stage, _)) = earlier.and_then(Arc::into_inner) {
            earlier = stage.earlier.take();
        }
    }
}
