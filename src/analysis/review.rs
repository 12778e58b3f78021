//! Judges each turn by comparing the positions before and after it.

use crate::knowledge::Score;
use crate::notation::pgn::Glyph;
use crate::rules::{Game, Side, Turn};
use crate::tablebase::Value;

/// The least loss of [`advantage`] that is marked, and so the least lead that counts as one.
const SLIGHT: f64 = 0.2;

/// How a review wants a position assessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    /// With all that the engine knows.
    First,
    /// Longer, and without tables or proofs: where the first looks on the two sides of a turn gave
    /// scores that cannot be set against each other.
    Second,
}

impl Look {
    /// The time, as a multiple of a first look's.
    pub fn time_factor(self) -> u32 {
        [1, 3][self as usize]
    }

    pub fn extra_depth(self) -> u32 {
        [0, 4][self as usize]
    }
}

/// What an engine makes of a position, for the side to move.
#[derive(Clone, Debug)]
pub(crate) struct Assessment {
    pub score: Score,
    /// The best turn and those expected after it.
    pub line: Vec<Turn>,
    /// The turns that the tables or a proof know of.
    pub values: Vec<(Turn, Score)>,
}

impl Assessment {
    /// The protocol gives every draw the score of a level estimate, and `values` tell them apart.
    /// They may also have settled what the search had no time for.
    pub fn new(mut score: Score, line: Vec<Turn>, values: Vec<(Turn, Score)>) -> Assessment {
        let of_best = values.iter().find(|(turn, _)| Some(turn) == line.first());
        if let Some(&(_, known)) = of_best.filter(|(_, known)| known.value().is_some())
            && score.value().is_none()
        {
            score = known;
        }
        Assessment { score, line, values }
    }

    fn without_search(score: Score) -> Assessment {
        Assessment::new(score, Vec::new(), Vec::new())
    }

    /// What is known of the position, which is no less than of any turn.
    fn best(&self) -> Score {
        let wins = self.values.iter().find(|(_, known)| known.value() == Some(Value::Win));
        wins.map_or(self.score, |&(_, win)| win)
    }
}

/// From -1 (lost) to 1 (won). A lead of one man is worth 0.5 and each further man less, as the result
/// comes to depend on it less.
pub(crate) fn advantage(score: Score) -> f64 {
    match score {
        Score::Centipoints(lead) => (f64::from(lead) / 100.0 * 0.5_f64.atanh()).tanh(),
        _ => {
            (f64::from(score.bounds().least as u8) + f64::from(score.bounds().most as u8)) / 2.0
                - 1.0
        }
    }
}

/// `score`, which is for `mover`, as records give it: for White, as `+0.35`, `#-3`, `1-0` or `1/2`.
pub(crate) fn score_text(score: Score, mover: Side) -> String {
    match if mover == Side::White { score } else { -score } {
        estimate @ Score::Centipoints(_) => estimate.to_string(),
        Score::WinIn(turns @ 1..) => format!("#{}", turns.div_ceil(2)),
        Score::LossIn(turns @ 1..) => format!("#-{}", turns.div_ceil(2)),
        Score::WinIn(_) | Score::TableWin(_) => "1-0".into(),
        Score::LossIn(_) | Score::TableLoss(_) => "0-1".into(),
        Score::WinOrDraw => "1-0 or 1/2".into(),
        Score::DrawOrLoss => "0-1 or 1/2".into(),
        Score::CursedWin | Score::Draw | Score::BlessedLoss => "1/2".into(),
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
    /// Both scores are for the player of the turn. The outer `None` if they are of unlike kinds: a
    /// lead of one man may be a certain win, so its gap to an exact value says nothing.
    fn between(before: Score, after: Score) -> Option<Option<Judgement>> {
        let (was, is) = (before.bounds(), after.bounds());
        match (before, after) {
            (Score::Centipoints(_), Score::Centipoints(_)) => Some(Judgement::of(before, after)),
            _ if is.most < was.least => Some(Some(Judgement::Blunder)),
            _ if is.least >= was.most || is == was => Some(None),
            _ => None,
        }
    }

    /// Where even a second look sees the end of the game on one side of the turn alone, an estimate
    /// that leans the same way may be the same result, further off.
    fn at_second_look(before: Score, after: Score) -> Option<Judgement> {
        Judgement::between(before, after).unwrap_or_else(|| {
            let still_leads = before.value() == Some(Value::Win) && advantage(after) >= SLIGHT;
            let was_behind = after.value() == Some(Value::Loss) && advantage(before) <= -SLIGHT;
            Judgement::of(before, after).filter(|_| !still_leads && !was_behind)
        })
    }

    /// From a level game, losing one man is a mistake and losing two a blunder.
    fn of(before: Score, after: Score) -> Option<Judgement> {
        match advantage(before) - advantage(after) {
            0.7.. => Some(Judgement::Blunder),
            0.4.. => Some(Judgement::Mistake),
            SLIGHT.. => Some(Judgement::Inaccuracy),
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

/// What a review says of the position after `ply` turns, and of the turn played from it.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub ply: usize,
    pub mover: Side,
    pub assessment: Assessment,
    /// What was wrong with the turn. The better one begins the assessment's line.
    pub judgement: Option<Judgement>,
}

/// Reports on every position, as soon as the next is assessed. `assess` is spared finished games
/// and positions with one legal turn.
///
/// It goes forward because an engine that had seen the end first would remember draws by
/// repetition or count that do not hold earlier, and so invent blunders.
pub(crate) fn review<E>(
    game: &Game,
    mut assess: impl FnMut(&Game, Look) -> Result<Assessment, E>,
    mut on_finding: impl FnMut(Finding),
) -> Result<(), E> {
    let mut assess = |at: &Game, look| match at.outcome() {
        Some(end) => {
            Ok(Assessment::without_search(Score::of_outcome(end, at.position().side_to_move())))
        }
        None => assess(at, look),
    };
    let mut so_far = Game::new(*game.start());
    // The last position that was assessed. Every turn since its own was forced.
    let mut waiting: Option<Finding> = None;
    for ply in 0..=game.turns().len() {
        if ply > 0 {
            so_far.push(game.turns()[ply - 1]);
        }
        let goes_on = ply < game.turns().len() && so_far.outcome().is_none();
        if goes_on && so_far.position().turns().len() == 1 {
            continue;
        }
        let (assessment, mover) = (assess(&so_far, Look::First)?, so_far.position().side_to_move());
        let mut after = assessment.best();
        for ply in (waiting.as_ref().map_or(0, |last| last.ply + 1)..ply).rev() {
            after = after.a_turn_earlier();
            let (mover, assessment) =
                (game.earlier()[ply].side_to_move(), Assessment::without_search(after));
            on_finding(Finding { ply, mover, assessment, judgement: None });
        }
        if let Some(last) = waiting.replace(Finding { ply, mover, assessment, judgement: None }) {
            let judgement = judge(&mut so_far, &last, after.a_turn_earlier(), &mut assess)?;
            on_finding(Finding { judgement, ..last });
        }
    }
    waiting.into_iter().for_each(on_finding);
    Ok(())
}

/// Judges the turn played from `last`, which led by forced turns to the end of `game`, and so to
/// `after` for its player.
fn judge<E>(
    game: &mut Game,
    last: &Finding,
    after: Score,
    assess: &mut impl FnMut(&Game, Look) -> Result<Assessment, E>,
) -> Result<Option<Judgement>, E> {
    let (before, played) = (&last.assessment, game.turns()[last.ply]);
    if before.line.first().is_none_or(|&best| best == played) {
        return Ok(None);
    }
    let known =
        before.values.iter().find(|(turn, known)| *turn == played && known.value().is_some());
    if let Some(judgement) = Judgement::between(before.best(), known.map_or(after, |known| known.1))
    {
        return Ok(judgement);
    }
    let since = game.turns()[last.ply..].to_vec();
    since.iter().for_each(|_| _ = game.undo());
    let before = assess(game, Look::Second)?;
    since.iter().for_each(|&turn| game.push(turn));
    if before.line.first() == Some(&played) {
        return Ok(None);
    }
    let after = since.iter().fold(assess(game, Look::Second)?.score, |score, _| -score);
    Ok(Judgement::at_second_look(before.score, after))
}

#[cfg(test)]
mod tests {
    use Judgement::{Blunder, Inaccuracy, Mistake};
    use Score::{Centipoints, CursedWin, Draw, LossIn, TableLoss, TableWin, WinIn, WinOrDraw};

    use super::*;
    use crate::rules::{Position, Variant};

    const WIN: Score = TableWin(None);

    #[test]
    fn scores_are_written_for_white() {
        for (score, mover, text) in [
            (Centipoints(35), Side::White, "+0.35"),
            (Centipoints(35), Side::Black, "-0.35"),
            (TableLoss(None), Side::Black, "1-0"),
            (WinOrDraw, Side::Black, "0-1 or 1/2"),
            (CursedWin, Side::White, "1/2"),
            (WinIn(5), Side::Black, "#-3"),
            (LossIn(4), Side::Black, "#2"),
        ] {
            assert_eq!(score_text(score, mover), text);
        }
    }

    /// Reviews 1. c2-c3 c4xc2, in which Black's turn is forced. Each look gives White's score
    /// before and after.
    fn judgement(
        best: &str,
        looks: &[[Score; 2]],
        value_of_played: Option<Score>,
    ) -> Option<Judgement> {
        let mut game = Game::new(Position::start(Variant::Forced));
        for turn in ["c2c3", "c4c2"] {
            game.push(game.position().parse_turn(turn).unwrap());
        }
        let assess = |at: &Game, look: Look| match (at.turns().len(), looks[look as usize]) {
            (0, [before, _]) => at.position().parse_turn(best).map(|turn| {
                let values = value_of_played.map(|value| (game.turns()[0], value));
                Assessment::new(before, vec![turn], values.into_iter().collect())
            }),
            (1, _) => panic!("searched a forced turn"),
            (_, [_, after]) => Ok(Assessment::without_search(after)),
        };
        let mut found = None;
        review(&game, assess, |finding| found = found.or(finding.judgement)).unwrap();
        found
    }

    #[test]
    fn a_loss_counts_by_what_it_does_to_the_result() {
        let judge = |before, after| judgement("d2c3", &[[before, after].map(Centipoints)], None);
        assert_eq!(judge(0, -20), None);
        assert_eq!(judge(0, -50), Some(Inaccuracy));
        assert_eq!(judge(0, -100), Some(Mistake));
        assert_eq!(judge(0, -200), Some(Blunder));
        assert_eq!(judge(0, 200), None);
        assert_eq!(judge(-500, -700), None);
    }

    #[test]
    fn the_best_turn_is_not_marked() {
        assert_eq!(judgement("c2c3", &[[0, -300].map(Centipoints)], None), None);
    }

    #[test]
    fn exact_values_decide_without_a_second_look() {
        for falls in [[WIN, Draw], [WIN, CursedWin], [Draw, LossIn(4)], [WinOrDraw, LossIn(4)]] {
            assert_eq!(judgement("d2c3", &[falls], None), Some(Blunder), "{falls:?}");
        }
        for keeps in [[WinIn(1), WIN], [CursedWin, Draw], [TableLoss(None), Centipoints(-300)]] {
            assert_eq!(judgement("d2c3", &[keeps], None), None, "{keeps:?}");
        }
        assert_eq!(judgement("d2c3", &[[WIN, Centipoints(110)]], Some(Draw)), Some(Blunder));
        assert_eq!(judgement("d2c3", &[[WIN, Centipoints(-300)]], Some(WIN)), None);
    }

    #[test]
    fn unlike_scores_are_judged_as_without_tables() {
        for unlike in [[WIN, Centipoints(110)], [Centipoints(150), Draw], [WinOrDraw, Draw]] {
            let judge =
                |second: [i32; 2]| judgement("d2c3", &[unlike, second.map(Centipoints)], None);
            assert_eq!([judge([150, 140]), judge([0, -200])], [None, Some(Blunder)], "{unlike:?}");
        }
    }

    #[test]
    fn an_end_in_sight_is_not_set_against_an_estimate_that_leans_its_way() {
        let judge = |scores| judgement("d2c3", &[scores, scores], None);
        assert_eq!(judge([WinIn(3), Centipoints(110)]), None);
        assert_eq!(judge([Centipoints(-110), LossIn(4)]), None);
        assert_eq!(judge([WinIn(3), Centipoints(0)]), Some(Blunder));
        assert_eq!(judge([Centipoints(0), LossIn(4)]), Some(Blunder));
    }
}
