//! Weaker play. A level looks only so far ahead, so it misses deep shots as a person does, and
//! misjudges each of its best few turns by a random amount, so that games vary.

use rand::RngExt;
use rand::rngs::SmallRng;

use crate::search::{Decision, Limits, Report, SearchRequest, Searcher};

/// The level at which the board and `play` begin.
pub(crate) const NEWCOMER_LEVEL: u8 = 3;

/// The turns that a weak level weighs against each other.
const CANDIDATES: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Handicap {
    depth: u32,
    /// The most by which a turn is overrated, in hundredths of a man.
    noise: i32,
}

impl Handicap {
    /// `None` at full strength.
    pub fn of_level(level: usize) -> Option<Handicap> {
        const LEVELS: [(u32, i32); 9] =
            [(1, 330), (1, 130), (2, 100), (3, 70), (4, 45), (5, 28), (7, 18), (9, 10), (12, 5)];
        LEVELS.get(level - 1).map(|&(depth, noise)| Handicap { depth, noise })
    }

    pub fn search(
        self,
        searcher: &mut Searcher,
        request: SearchRequest<'_>,
        rng: &mut SmallRng,
        on_report: &mut dyn FnMut(&Report),
    ) -> Decision {
        let depth = Some(request.limits.depth.map_or(self.depth, |depth| depth.min(self.depth)));
        let limits = Limits { depth, ..request.limits.clone() };
        let line_count = request.line_count;
        let wider =
            SearchRequest { limits: &limits, line_count: line_count.max(CANDIDATES), ..request };
        let mut candidates: Vec<Report> = Vec::new();
        searcher.search(wider, &mut |report| {
            candidates.truncate(report.rank - 1);
            candidates.push(report.clone());
            if report.rank <= line_count {
                on_report(report);
            }
        });
        let noisy = |report: &Report| report.score.ordinal() + rng.random_range(0..=self.noise);
        let scores: Vec<i32> = candidates.iter().map(noisy).collect();
        let Some((_, chosen)) = scores.into_iter().zip(candidates).max_by_key(|&(score, _)| score)
        else {
            return Decision::default();
        };
        let decision = Decision::from_line(&chosen.line);
        if chosen.rank > 1 {
            // Clients take the last first line for the turn that is played.
            on_report(&Report { rank: 1, ..chosen });
        }
        decision
    }
}
