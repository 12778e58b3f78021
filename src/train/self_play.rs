//! Plays games against itself. A game depends on its number alone, whichever thread or shard has it.

use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::games_file::GamesWriter;
use super::games_file::SelfPlaySettings;
use super::games_file::{Moment, TrainingGame};
use crate::batch::SeededRng;
use crate::board::{Bitboard, Site};
use crate::engine::Engine;
use crate::eval::{MAX_EVALUATION, Weights};
use crate::knowledge::{ConversionTable, Inquiry, Oracle, Score};
use crate::rules::{Game, Position, RuleSet, Setup, Side, State, Turn};
use crate::search::{Limits, Signals};
use crate::tablebase::{Tablebase, Value};

/// Games for each thread between writes: the most that a kill loses.
const BATCH: u64 = 64;
/// A start is kept if its score is within one of these, taken in turn.
const BALANCES: [i32; 2] = [100, 400];
/// After this many tries any start will do, since foreign weights may find none balanced.
const MAX_START_TRIES: u32 = 100;
/// A rule set may have hardly any unfinished position that a random start reaches.
const MAX_START_ATTEMPTS: u32 = 10_000;
const MAX_LONE_TURNS: usize = 200;
/// Where a game can stand still, this many quiet turns draw. Only a hunt's wins often need more.
const STAGNANT_TURNS: u32 = 50;
/// One entry for each node of a turn is ample.
const NODES_PER_MIB: u32 = 1 << 17;

pub(crate) struct SelfPlay<'a> {
    pub settings: SelfPlaySettings,
    pub weights: &'a Weights,
    pub tables: Option<&'a Tablebase>,
}

impl SelfPlay<'_> {
    /// Plays on the current thread pool until the file has `games`.
    pub fn run(
        &self,
        writer: &mut GamesWriter,
        games: u64,
        on_progress: impl Fn(u64),
    ) -> Result<()> {
        let threads = rayon::current_num_threads();
        let engines =
            (0..threads).map(|_| self.engine().map(Mutex::new)).collect::<Result<Vec<_>>>()?;
        while writer.games < games {
            let batch = writer.games..games.min(writer.games + BATCH * threads as u64);
            let records = batch.into_par_iter().map(|index| {
                let engine = &engines[rayon::current_thread_index().unwrap_or(0)];
                let mut engine = engine.lock().unwrap_or_else(PoisonError::into_inner);
                self.play(&mut engine, self.settings.shard.item(index) as u32)
            });
            writer.append(&records.collect::<Result<Vec<_>>>()?)?;
            on_progress(writer.games);
        }
        writer.sync()
    }

    fn engine(&self) -> Result<Engine> {
        let mut engine = Engine::new();
        engine.set_hash(self.settings.nodes.div_ceil(NODES_PER_MIB).min(64) as usize)?;
        engine.set_weights(Some(self.weights));
        Ok(engine)
    }

    fn play(&self, engine: &mut Engine, number: u32) -> Result<TrainingGame> {
        engine.forget();
        let mut rng = SeededRng::new(self.settings.seed.rotate_left(32) ^ u64::from(number));
        let (mut game, mut moments) =
            (Game::new(self.start(engine, number, &mut rng)?), Vec::new());
        let rules = self.settings.variant.rules();
        let can_stagnate = rules.quiet_limit().is_some()
            || (rules.move_limit().is_none() && !rules.goes_forward());
        let stagnant_turns = STAGNANT_TURNS * if rules.is_hunt() { 2 } else { 1 };
        let winner = loop {
            let position = *game.position();
            if let Some(outcome) = game.outcome() {
                break outcome.winner;
            }
            if can_stagnate && position.quiet_turns() >= stagnant_turns {
                break None;
            }
            let (turn, score) = match position.turns()[..] {
                [turn] => (turn, None),
                _ => {
                    let (turn, score) = self.search(engine, &game);
                    (turn, Some(score as i16))
                }
            };
            let slip = self.slip(&position, score, &mut rng);
            // A game is cut off where it has a score, unless lone turns go on for ever.
            let is_last = moments.len() + 1
                >= usize::from(self.settings.turns)
                    + if score.is_some() { 0 } else { MAX_LONE_TURNS };
            let (turn, is_break) = (slip.unwrap_or(turn), slip.is_some() || is_last);
            let tables =
                self.tables.filter(|tables| tables.covers(position.state()) && position.is_quiet());
            let exact = tables.map(|tables| exact_value(tables, position)).transpose()?.flatten();
            moments.push(Moment { position, score, exact, turn, is_break });
            // A win that the search reports is real.
            if let Some(score) = score.filter(|score| i32::from(score.abs()) > MAX_EVALUATION) {
                let side = position.side_to_move();
                break Some(if score > 0 { side } else { side.opponent() });
            }
            if is_last {
                break None;
            }
            game.push(turn);
        };
        Ok(TrainingGame { number, winner, moments })
    }

    /// Now and then, a random step that offers no man. Good play alone would show the network none of
    /// the positions that the search must avoid.
    fn slip(&self, position: &Position, score: Option<i16>, rng: &mut SeededRng) -> Option<Turn> {
        let is_open = score.is_some_and(|score| i32::from(score.abs()) <= MAX_EVALUATION);
        if !is_open || !position.is_quiet() || rng.below(100) >= self.settings.slips.into() {
            return None;
        }
        let mut steps = position.turns();
        steps.retain(|&step| position.after(step).is_quiet());
        steps.get(rng.below(steps.len().max(1))).copied()
    }

    fn start(&self, engine: &mut Engine, number: u32, rng: &mut SeededRng) -> Result<Position> {
        let (balance, mut tries) = (BALANCES[number as usize % BALANCES.len()], 0);
        for _ in 0..MAX_START_ATTEMPTS {
            let start = random_start(self.settings.variant, is_scattered(number), rng);
            // A game stores the length of its FEN in one byte.
            let start = start.filter(|start| u8::try_from(start.to_string().len()).is_ok());
            let Some(game) = start.map(Game::new).filter(|game| game.outcome().is_none()) else {
                continue;
            };
            tries += 1;
            if tries > MAX_START_TRIES || self.search(engine, &game).1.abs() <= balance {
                return Ok(*game.position());
            }
        }
        let start = Position::start(self.settings.variant);
        ensure!(Game::new(start).outcome().is_none(), "the game is over at its start");
        ensure!(
            u8::try_from(start.to_string().len()).is_ok(),
            "the start has too many marks to store"
        );
        Ok(start)
    }

    fn search(&self, engine: &mut Engine, game: &Game) -> (Turn, i32) {
        let limits = Limits { nodes: Some(self.settings.nodes.into()), ..Limits::default() };
        let mut score = 0;
        let decision =
            engine.search(game, &limits, &Signals::new(), |report| score = report.points);
        (decision.turn.expect("the game goes on"), score)
    }
}

/// One start in this many is scattered, so that set-ups and endings are learned too.
const SCATTERED: usize = 3;

/// After random play, or from men scattered at random. `None` if the attempt came to nothing.
fn random_start(variant: RuleSet, is_scattered: bool, rng: &mut SeededRng) -> Option<Position> {
    let state = match is_scattered {
        true if variant.rules().is_hunt() => scatter_hunt(variant, rng),
        true => scatter(variant, rng),
        false => walk(variant, rng)?,
    };
    Setup::of(variant.rules().board, &state).validate(variant).ok()
}

fn is_scattered(game_number: u32) -> bool {
    game_number as usize % SCATTERED == SCATTERED - 1
}

fn walk(variant: RuleSet, rng: &mut SeededRng) -> Option<State> {
    // A random player would pass up captures at every turn.
    let mut position = Position::start(variant.with_compulsory_capture());
    let men = match variant.rules().is_hunt() {
        true => position.state().men_in_all() as usize / 2,
        false => position.state().us.len() as usize,
    };
    let care = rng.below(4);
    for _ in 0..4 + rng.below(2 * men.max(1)) {
        let mut turns = position.turns();
        // Careless play soon empties the board.
        let is_safe = |&turn: &Turn| position.after(turn).is_quiet();
        if rng.below(4) < care && turns.iter().any(is_safe) {
            turns.retain(is_safe);
        }
        position = position.after(*turns.get(rng.below(turns.len().max(1)))?);
    }
    Some(*position.state())
}

fn scatter(variant: RuleSet, rng: &mut SeededRng) -> State {
    let mut free: Vec<Site> = variant.rules().board.sites().into_iter().collect();
    let most = (free.len() - 1) / 2;
    let men = 2 + rng.below((free.len() / 3).max(1));
    let [us, them] = [(); 2].map(|()| {
        let count = (men + rng.below(2)).min(most.max(1));
        (0..count).map(|_| free.swap_remove(rng.below(free.len()))).collect::<Bitboard>()
    });
    State::unmarked(us, them, [Side::White, Side::Black][rng.below(2)])
}

/// Under the position's counters but without its history, which no network sees.
fn exact_value(tablebase: &Tablebase, position: Position) -> Result<Option<Value>> {
    let (oracle, game) = (Oracle { tablebase, proof: None }, Game::new(position));
    let score = Inquiry::new(&oracle, &game, &mut ConversionTable::default()).briefly().score()?;
    Ok(score.and_then(Score::likeliest_value))
}

/// Each side has lost some of the men that it can spare, and both have placed as many.
fn scatter_hunt(variant: RuleSet, rng: &mut SeededRng) -> State {
    let (rules, start) = (variant.rules(), *Position::start(variant).state());
    let mut free: Vec<Site> = rules.board.sites().into_iter().collect();
    let placed = rng.below(1 + 2 * usize::from(start.our_hand.max(start.their_hand)));
    let mover = Side::BOTH[rng.below(2)];
    let [(us, our_hand), (them, their_hand)] = [mover, mover.opponent()].map(|side| {
        let can_lose =
            start.men_to_lose(rules, side) * u32::from(rules.may_capture(side.opponent()));
        let men = start.men_of(side) as usize - rng.below(can_lose.max(1) as usize);
        let hand = usize::from(start.hand(side)).saturating_sub(placed).min(men);
        let on_board = 0..(men - hand).min(free.len());
        (on_board.map(|_| free.swap_remove(rng.below(free.len()))).collect(), hand as u8)
    });
    State::unmarked(us, them, mover).with_hands([our_hand, their_hand])
}
