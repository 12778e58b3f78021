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

    fn is_from_tables(&self) -> bool {
        match self.evaluation {
            Evaluation::Win(_) | Evaluation::Draw => true,
            Evaluation::WinIn(..) => {
                self.line.first().is_some_and(|&best| self.value_of(best).is_some())
            }
            Evaluation::Estimate(_) => false,
        }
    }

    fn value_of(&self, turn: Turn) -> Option<Evaluation> {
        self.values.iter().find(|(known, _)| *known == turn).map(|&(_, value)| value)
    }

    /// What `played` led to, in terms that can be set against this evaluation. An estimate of a man
    /// may be a certain win, so its gap to an exact value says nothing about the turn between them.
    fn comparable(
        &self,
        played: Turn,
        after: Evaluation,
        is_from_tables: bool,
    ) -> Option<Evaluation> {
        match (self.evaluation, after) {
            (Evaluation::Estimate(_), _) if is_from_tables => None,
            (_, Evaluation::Estimate(_)) if self.is_from_tables() => self.value_of(played),
            _ => Some(after),
        }
    }
}

/// How much a turn threw away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    /// From a level game, losing one man is a mistake and losing two a blunder.
    fn between(before: Evaluation, after: Evaluation, mover: Side) -> Option<Judgement> {
        match before.advantage(mover) - after.advantage(mover) {
            0.7.. => Some(Judgement::Blunder),
            0.4.. => Some(Judgement::Mistake),
            0.2.. => Some(Judgement::Inaccuracy),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    pub fn glyph(self) -> Glyph {
        [Glyph::DUBIOUS, Glyph::MISTAKE, Glyph::BLUNDER][self as usize]
    }
}

/// The verdict on the position after `ply` turns, and on the turn played from it.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub ply: usize,
    pub assessment: Assessment,
    /// What was wrong with the turn, and the better one.
    pub judgement: Option<(Judgement, Turn)>,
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
        let outcome = so_far.outcome();
        let assessment = match outcome {
            Some(outcome) => Assessment::without_search(Evaluation::of_outcome(outcome)),
            None if ply < game.turns().len() && so_far.position().turns().len() == 1 => continue,
            None => assess(&so_far)?.with_exact_value(),
        };
        // The end of the game is within any search's sight, so it counts as a search's score.
        let is_from_tables = outcome.is_none() && assessment.is_from_tables();
        let mut after = match outcome.and_then(|outcome| outcome.winner) {
            Some(winner) => Evaluation::WinIn(winner, 0),
            None => assessment.evaluation,
        };
        for forced in (waiting.as_ref().map_or(0, |(ply, _)| ply + 1)..ply).rev() {
            after = after.a_turn_earlier();
            let assessment = Assessment::without_search(after);
            on_finding(Finding { ply: forced, assessment, judgement: None });
        }
        if let Some((ply, before)) = waiting.replace((ply, assessment)) {
            let (played, mover) = (game.turns()[ply], game.earlier()[ply].side_to_move());
            let better = before.line.first().copied().filter(|&best| best != played);
            let judgement = before
                .comparable(played, after, is_from_tables)
                .and_then(|after| Judgement::between(before.evaluation, after, mover))
                .zip(better);
            on_finding(Finding { ply, assessment: before, judgement });
        }
    }
    if let Some((ply, assessment)) = waiting {
        on_finding(Finding { ply, assessment, judgement: None });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use Evaluation::{Draw, Estimate, Win, WinIn};
    use Judgement::{Blunder, Inaccuracy, Mistake};
    use Side::{Black, White};

    use super::*;
    use crate::rules::{Position, Variant};

    #[test]
    fn a_loss_counts_by_what_it_does_to_the_result() {
        let judge = |before, after| Judgement::between(before, after, Black);
        assert_eq!(judge(Estimate(0), Estimate(20)), None);
        assert_eq!(judge(Estimate(0), Estimate(50)), Some(Inaccuracy));
        assert_eq!(judge(Estimate(0), Estimate(100)), Some(Mistake));
        assert_eq!(judge(Estimate(0), Estimate(200)), Some(Blunder));
        assert_eq!(judge(Estimate(0), Estimate(-200)), None);
        assert_eq!(judge(Estimate(500), Estimate(700)), None);
        assert_eq!(judge(Win(Black), Draw), Some(Blunder));
    }

    /// Reviews 1. c2-c3 c4xc2, in which Black's turn is forced.
    fn judgements(
        best: &str,
        [before, after]: [Evaluation; 2],
        value_of_played: Option<Evaluation>,
    ) -> Vec<Judgement> {
        let mut game = Game::new(Position::start(Variant::Forced));
        for turn in ["c2c3", "c4c2"] {
            game.push(game.position().parse_turn(turn).unwrap());
        }
        let assess = |at: &Game| match at.turns().len() {
            0 => at.position().parse_turn(best).map(|turn| Assessment {
                evaluation: before,
                line: vec![turn],
                values: value_of_played.map(|value| (game.turns()[0], value)).into_iter().collect(),
            }),
            1 => panic!("searched a forced turn"),
            _ => Ok(Assessment::without_search(after)),
        };
        let mut found = Vec::new();
        review(&game, assess, |finding| found.extend(finding.judgement.map(|(kind, _)| kind)))
            .unwrap();
        found
    }

    #[test]
    fn neither_the_best_turn_nor_the_only_one_is_marked() {
        assert_eq!(judgements("c2c3", [Estimate(0), Estimate(-300)], None), []);
        assert_eq!(judgements("d2c3", [Estimate(0), Estimate(-300)], None), [Blunder]);
    }

    #[test]
    fn an_exact_value_is_not_compared_with_an_estimate() {
        for unlike in [
            [Win(White), Estimate(110)],
            [Estimate(-110), Win(Black)],
            [Estimate(150), Draw],
            [Draw, Estimate(-150)],
        ] {
            assert_eq!(judgements("d2c3", unlike, None), [], "{unlike:?}");
        }
        for alike in [[Win(White), Draw], [Draw, WinIn(Black, 4)], [Estimate(0), WinIn(Black, 4)]] {
            assert_eq!(judgements("d2c3", alike, None), [Blunder], "{alike:?}");
        }
        assert_eq!(judgements("d2c3", [Win(White), Estimate(110)], Some(Draw)), [Blunder]);
        assert_eq!(judgements("d2c3", [Win(White), Estimate(0)], Some(Win(White))), []);
    }
}
