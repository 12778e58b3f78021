//! Weaker play. A level errs as a person does: on some turns it only glances, counting men a little
//! way ahead, and so it misses deep things more often than shallow ones.

use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

use crate::rules::{Position, Rules, Turn};
use crate::search::{Decision, Limits, MaterialSearch, Report, SearchRequest, Searcher};

/// The level at which the board and `play` begin.
pub(crate) const NEWCOMER_LEVEL: u8 = 3;

/// The turns that a search weighs against each other, so that games vary.
const CANDIDATES: usize = 3;
/// The most by which one is overrated, in hundredths of a man.
const NOISE: i32 = 8;
/// In generated turns: about a millisecond.
const WORK_OF_A_GLANCE: u64 = 50_000;

#[derive(Clone, Copy)]
pub(super) struct Handicap {
    /// Of the search, on a turn that is no glance.
    depth: u32,
    /// The thousandths of turns on which it sees at most: nothing, its own captures, the captures
    /// that can answer its turn, and three turns with the captures after them.
    glances: [u32; 4],
}

/// The turns that each kind of glance looks at. From two on, the last is a run of captures.
const SIGHTS: [u32; 4] = [0, 1, 2, 4];

/// The depth and the glances of each level below full strength.
type Ladder = [(u32, [u32; 4]); 9];

const LADDER: Ladder = [
    (1, [80, 480, 740, 810]),
    (1, [45, 360, 640, 740]),
    (2, [30, 300, 580, 690]),
    (2, [12, 195, 460, 600]),
    (2, [4, 125, 365, 525]),
    (2, [0, 72, 270, 440]),
    (3, [0, 42, 200, 370]),
    (3, [0, 20, 130, 290]),
    (4, [0, 6, 70, 200]),
];
/// Where the sides are unlike, one glance mostly decides the game, so they must grow rare sooner.
const HUNT_LADDER: Ladder = [
    (1, [100, 580, 890, 970]),
    (1, [47, 380, 670, 780]),
    (2, [22, 245, 495, 600]),
    (2, [8, 130, 310, 410]),
    (2, [2, 55, 160, 230]),
    (3, [0, 55, 160, 230]),
    (3, [0, 12, 45, 90]),
    (4, [0, 10, 40, 80]),
    (5, [0, 2, 15, 40]),
];
/// A side that cannot capture never wins a man back, so it glances this many times less often.
/// Else the beasts would win every game between weak levels.
const HERDS_CARE: u32 = 4;

impl Handicap {
    /// `None` at full strength.
    pub fn of_level(level: usize, rules: Rules) -> Option<Handicap> {
        let ladder = if rules.has_unlike_sides() { &HUNT_LADDER } else { &LADDER };
        ladder.get(level - 1).map(|&(depth, glances)| Handicap { depth, glances })
    }

    pub fn search(
        self,
        searcher: &mut Searcher,
        mut request: SearchRequest<'_>,
        rng: &mut SmallRng,
        on_report: &mut dyn FnMut(&Report),
    ) -> Decision {
        let position = request.game.position();
        let is_herd = !position.rules().may_capture(position.side_to_move());
        let roll = rng.random_range(0..1000) * if is_herd { HERDS_CARE } else { 1 };
        if let Some(kind) = self.glances.iter().position(|&share| roll < share) {
            request.turns.shuffle(rng);
            // The search then only finds a score and a line to report.
            request.turns = Vec::from_iter(glance(position, &request.turns, SIGHTS[kind]));
        }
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
        // Noise would make a winner dawdle.
        let mut noise = |report: &Report| match report.score.value() {
            Some(_) => 0,
            None => rng.random_range(0..=NOISE),
        };
        let Some(chosen) =
            candidates.into_iter().max_by_key(|report| report.score.ordinal() + noise(report))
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

/// The first of the turns that look best to one who counts men for `sight` turns.
fn glance(position: &Position, turns: &[Turn], sight: u32) -> Option<Turn> {
    let mut search = MaterialSearch::new(position.rules(), WORK_OF_A_GLANCE);
    let mut best: Option<(i32, Turn)> = None;
    for &turn in turns {
        let floor = best.map(|(lead, _)| lead);
        let lead = match sight {
            0 => 0,
            1 => turn.men_removed() as i32,
            _ => search.lead_after(position.after(turn).state(), sight - 2, floor),
        };
        if search.is_exhausted() {
            return glance(position, turns, sight - 1);
        } else if Some(lead) > floor {
            best = Some((lead, turn));
        }
    }
    best.map(|(_, turn)| turn)
}
