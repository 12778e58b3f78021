//! Judges each turn by comparing the positions before and after it.

use super::Evaluation;
use crate::notation::pgn::Glyph;
use crate::rules::{Game, Side, Turn};

/// What an engine makes of a position.
#[derive(Clone, Debug)]
pub(crate) struct Assessment {
    pub evaluation: Evaluation,
    /// The best turn and those expected after it.
    pub line: Vec<Turn>,
    /// The turns whose exact value the endgame tables know.
    pub values: Vec<(Turn, Evaluation)>,
}

impl Assessment {
    fn without_search(evaluation: Evaluation) -> Assessment {
        Assessment { evaluation, line: Vec::new(), values: Vec::new() }
    }

    /// Tells a table draw from a level estimate. Wins are left to the search, which reports them
    /// itself, and knows when the count of quiet turns will spoil one.
    pub fn with_exact_value(mut self) -> Assessment {
        let is_drawn = |&best: &Turn| self.values.contains(&(best, Evaluation::Draw));
        if self.line.first().is_some_and(is_drawn) {
            self.evaluation = Evaluation::Draw;
        }
        self
    }
}

/// How much a turn threw away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Fault {
    /// From a level game, losing one man is a mistake and losing two a blunder.
    fn between(before: Evaluation, after: Evaluation, mover: Side) -> Option<Fault> {
        match before.advantage(mover) - after.advantage(mover) {
            0.7.. => Some(Fault::Blunder),
            0.4.. => Some(Fault::Mistake),
            0.2.. => Some(Fault::Inaccuracy),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    pub fn glyph(self) -> Glyph {
        [Glyph::Dubious, Glyph::Mistake, Glyph::Blunder][self as usize]
    }
}

/// The verdict on the position after `ply` turns, and on the turn played from it.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub ply: usize,
    pub assessment: Assessment,
    /// What was wrong with the turn, and the better one.
    pub fault: Option<(Fault, Turn)>,
}

/// Reports on every position, as soon as the next is assessed. `assess` is spared finished games
/// and positions with one legal turn.
///
/// It goes forward because an engine that had seen the end first would remember draws by
/// repetition or count that do not hold earlier, and so invent blunders.
pub(crate) fn review<E>(
    game: &Game,
    mut assess: impl FnMut(&Game) -> Result<Assessment, E>,
    mut on_finding: impl FnMut(Finding),
) -> Result<(), E> {
    let mut so_far = Game::new(*game.start());
    // The last position that was assessed. Every turn since its own was forced.
    let mut waiting: Option<(usize, Assessment)> = None;
    for ply in 0..=game.turns().len() {
        if ply > 0 {
            so_far.push(game.turns()[ply - 1]);
        }
        let assessment = match so_far.outcome() {
            Some(outcome) => Assessment::without_search(Evaluation::of_outcome(outcome)),
            None if ply < game.turns().len() && so_far.position().turns().len() == 1 => continue,
            None => assess(&so_far)?.with_exact_value(),
        };
        let mut after = assessment.evaluation;
        for forced in (waiting.as_ref().map_or(0, |(ply, _)| ply + 1)..ply).rev() {
            after = after.a_turn_earlier();
            let assessment = Assessment::without_search(after);
            on_finding(Finding { ply: forced, assessment, fault: None });
        }
        if let Some((ply, before)) = waiting.replace((ply, assessment)) {
            let mover = game.earlier()[ply].side_to_move();
            let better = before.line.first().copied().filter(|&best| best != game.turns()[ply]);
            let fault = Fault::between(before.evaluation, after, mover).zip(better);
            on_finding(Finding { ply, assessment: before, fault });
        }
    }
    if let Some((ply, assessment)) = waiting {
        on_finding(Finding { ply, assessment, fault: None });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use Evaluation::{Draw, Estimate, Win};

    use super::*;
    use crate::rules::{Position, Variant};

    #[test]
    fn a_loss_counts_by_what_it_does_to_the_result() {
        let fault = |before, after| Fault::between(before, after, Side::Black);
        assert_eq!(fault(Estimate(0), Estimate(20)), None);
        assert_eq!(fault(Estimate(0), Estimate(50)), Some(Fault::Inaccuracy));
        assert_eq!(fault(Estimate(0), Estimate(100)), Some(Fault::Mistake));
        assert_eq!(fault(Estimate(0), Estimate(200)), Some(Fault::Blunder));
        assert_eq!(fault(Estimate(0), Estimate(-200)), None);
        assert_eq!(fault(Estimate(500), Estimate(700)), None);
        assert_eq!(fault(Win(Side::Black), Draw), Some(Fault::Blunder));
    }

    #[test]
    fn neither_the_best_turn_nor_the_only_one_is_blamed() {
        let mut game = Game::new(Position::start(Variant::Forced));
        for turn in ["c2c3", "c4c2"] {
            game.push(game.position().parse_turn(turn).unwrap());
        }
        let faults_if_best_is = |best: &str| {
            let assess = |at: &Game| match at.turns().len() {
                0 => at.position().parse_turn(best).map(|turn| Assessment {
                    line: vec![turn],
                    ..Assessment::without_search(Estimate(0))
                }),
                1 => panic!("searched a forced turn"),
                _ => Ok(Assessment::without_search(Estimate(-300))),
            };
            let mut faults = Vec::new();
            review(&game, assess, |found| faults.extend(found.fault.map(|f| (found.ply, f.0))))
                .unwrap();
            faults
        };
        assert_eq!(faults_if_best_is("c2c3"), []);
        assert_eq!(faults_if_best_is("d2c3"), [(0, Fault::Blunder)]);
    }
}
