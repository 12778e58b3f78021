//! Plays careless games, and offers their positions to whoever looks for exercises.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use crate::batch::SeededRng;
use crate::board::{Bitboard, Site};
use crate::engine::Engine;
use crate::rules::{Game, Position, RuleSet, Rules, Setup, Side, State, Turn, mix};
use crate::search::{Limits, Signals};
use crate::tablebase::{Tablebase, table_men};

const DEPTH: u32 = 2;
/// One turn in this many is random.
const SLIP_SHARE: usize = 8;
/// A rule set may have no limit of its own.
const MAX_TURNS: usize = 400;
/// After this many games in a row that give nothing, there is taken to be no more.
const MAX_BARREN_GAMES: u32 = 3000;
/// After this many, games are taken to end before so few men are left.
const BARREN_GAMES_OF_PLAIN_PLAY: u32 = 100;

/// Refuses a range that no unfinished game is in.
pub(crate) fn check_men(rule_set: RuleSet, men: &RangeInclusive<u32>) -> Result<()> {
    let least = Side::BOTH.map(|side| rule_set.fewest(side)).iter().sum::<u32>();
    let (least, most) =
        (least.max(*table_men(rule_set).start()), Position::start(rule_set).state().men_in_all());
    ensure!(
        *men.start() <= most && *men.end() >= least,
        "a game of {rule_set} has from {least} to {most} men, on the board and in hand"
    );
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sampling {
    /// One find from each game, and the games are kept level, so that the finds differ.
    Varied,
    /// Every find of each game, so that each kind is as common as it is in play.
    AsPlayed,
}

pub(crate) struct Finder<'a> {
    tables: &'a Tablebase,
    men: RangeInclusive<u32>,
    sampling: Sampling,
    /// Whether a side that is ahead plays at random while there are too many men.
    gives_men_back: bool,
    /// Those of the last game that are yet to be offered.
    positions: Vec<Position>,
    engine: Engine,
    rng: SeededRng,
    /// The [`shape`] of each position that has been offered.
    seen: FxHashSet<u64>,
}

impl<'a> Finder<'a> {
    /// It offers positions that have so many `men`, on the board and in hand.
    pub fn new(
        tables: &'a Tablebase,
        men: RangeInclusive<u32>,
        sampling: Sampling,
        seed: u64,
    ) -> Result<Finder<'a>> {
        let mut engine = Engine::new();
        engine.set_hash(1)?;
        Ok(Finder {
            tables,
            men,
            sampling,
            gives_men_back: sampling == Sampling::Varied,
            positions: Vec::new(),
            engine,
            rng: SeededRng::new(seed),
            seen: FxHashSet::default(),
        })
    }

    /// The next thing that `make` makes of a position, which has the counters of a new game.
    /// No two come from positions that are alike.
    pub fn find<T>(
        &mut self,
        mut make: impl FnMut(Position) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        if self.sampling == Sampling::Varied {
            self.positions.clear();
        }
        for barren_games in 0..MAX_BARREN_GAMES {
            self.gives_men_back |= barren_games == BARREN_GAMES_OF_PLAIN_PLAY;
            if self.positions.is_empty() {
                self.positions = self.play();
            }
            while !self.positions.is_empty() {
                let position = self.positions.swap_remove(self.rng.below(self.positions.len()));
                if self.seen.insert(shape(position.rules(), position.state()))
                    && let Some(found) = make(position)?
                {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    /// Those positions of one game that may be offered.
    fn play(&mut self) -> Vec<Position> {
        let rule_set = self.tables.rule_set;
        let (mut game, mut positions) = (Game::new(Position::start(rule_set)), Vec::new());
        while game.outcome().is_none() && game.turns().len() < MAX_TURNS {
            let state = game.position().state();
            if state.men_in_all() < *self.men.start() {
                break;
            }
            if self.men.contains(&state.men_in_all()) && self.tables.covers(state) {
                positions.extend(Setup::of(rule_set.rules().board, state).validate(rule_set).ok());
            }
            game.push(self.choose(&game));
        }
        positions
    }

    fn choose(&mut self, game: &Game) -> Turn {
        let (rules, state) = (game.position().rules(), game.position().state());
        let gives_men_back = self.gives_men_back
            && state.men_in_all() > *self.men.end()
            && state.lead(rules) > 0
            && rules.may_capture(state.side.opponent());
        if gives_men_back || self.rng.below(SLIP_SHARE) == 0 {
            let turns = game.position().turns();
            return turns[self.rng.below(turns.len())];
        }
        let limits = Limits { depth: Some(DEPTH), ..Limits::default() };
        self.engine.search(game, &limits, &Signals::new(), |_| {}).turn.expect("the game goes on")
    }
}

/// A hash of the men that every symmetry of the board keeps, and so does swapping sides that play
/// alike. Each point takes in its neighbours' hashes again and again, and no point's name counts.
fn shape(rules: Rules, state: &State) -> u64 {
    const ROUNDS: usize = 6;
    let (board, mut hashes) = (rules.board, [0; 64]);
    let sum = |hashes: &[u64; 64], sites: Bitboard| {
        sites.into_iter().fold(0, |sum: u64, site: Site| sum.wrapping_add(hashes[site.index()]))
    };
    for site in board.sites() {
        let kinds = [state.us, state.them, state.marked].map(|men| u64::from(men.contains(site)));
        hashes[site.index()] = kinds.into_iter().fold(0, mix);
    }
    for _ in 0..ROUNDS {
        let before = hashes;
        for site in board.sites() {
            let around = sum(&before, board.neighbours_of(site) & board.sites());
            hashes[site.index()] = mix(before[site.index()], around);
        }
    }
    let side = if rules.colours_play_alike() { Side::White } else { state.side };
    let rest = u32::from_le_bytes([state.our_hand, state.their_hand, side as u8, 0]);
    mix(sum(&hashes, board.sites()), rest.into())
}
