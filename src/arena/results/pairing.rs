//! The results of two players against each other.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::arena::referee::{ADJUDICATION, BOOK_COMMENT, ForfeitKind};
use crate::arena::statistics::{Estimate, Samples};
use crate::notation::pgn::{GameResult, Record, one_line};
use crate::rules::{Position, RuleSet, Side};

/// Games are counted together only if they have the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Category {
    RuleSet(RuleSet),
    /// A game's turns are often legal under several rule sets, so a guess tells only the board.
    Unstated {
        points: usize,
    },
}

/// What the statistics need to know of one finished game.
pub(super) struct GameSummary {
    pub category: Category,
    /// White's, then Black's.
    pub names: [String; 2],
    /// In half-points.
    pub white_points: u8,
    pub start: Position,
    /// Whether the players made every turn from the rule set's start, with no opening.
    pub is_whole: bool,
    pub turns: u64,
    /// The same where the same players played the same turns from the same position, to the same result.
    pub hash: u64,
    pub forfeit: Option<ForfeitKind>,
    pub ending: String,
}

impl GameSummary {
    /// `None` for a game without a result.
    pub fn of(record: &Record, is_rule_set_known: bool) -> Option<GameSummary> {
        let white_points = match record.result {
            GameResult::Win(Side::White) => 2,
            GameResult::Draw => 1,
            GameResult::Win(Side::Black) => 0,
            GameResult::Unknown => return None,
        };
        let names = ["White", "Black"].map(|side| one_line(record.tag(side).unwrap_or("?")));
        let (game, forfeit) = (record.game(), ForfeitKind::of(record));
        let (start, variant) = (*game.start(), game.start().rule_set());
        let category = match is_rule_set_known {
            true => Category::RuleSet(variant),
            false => Category::Unstated { points: variant.points().count() },
        };
        // Two lines of a book may lead to one position.
        let is_book = |&node: &_| record.note(node).comment == BOOK_COMMENT;
        let book_turns = record.main_line().skip(1).take_while(is_book).count();
        let opening = game.earlier().get(book_turns).unwrap_or(game.position());
        let mut hasher = DefaultHasher::new();
        (category, &names, opening.state(), &game.turns()[book_turns..], white_points)
            .hash(&mut hasher);

        let by_rules = game.outcome().map(|outcome| outcome.ending.to_string());
        let is_adjudicated =
            record.tag("Termination").is_some_and(|how| how.eq_ignore_ascii_case(ADJUDICATION));
        let ending = forfeit.map(|kind| kind.name().to_owned()).or(by_rules);
        let ending = ending
            .unwrap_or_else(|| if is_adjudicated { ADJUDICATION } else { "other" }.to_owned());
        let (turns, hash) = (game.turns().len() as u64, hasher.finish());
        let is_whole = opening.state() == Position::start(variant).state();
        Some(GameSummary {
            category,
            names,
            white_points,
            start,
            is_whole,
            turns,
            hash,
            forfeit,
            ending,
        })
    }
}

/// Losses, draws and wins: a game scores 0, 1 or 2 half-points.
pub(super) type Results = [u64; 3];

/// The two games from one opening, in an order that the order of finishing or of files does not change.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum RoundId {
    Scheduled {
        match_id: u64,
        round: u64,
    },
    /// Of games from elsewhere, by the count of games before the first of the two.
    Other(u64),
}

/// The games between two players under one rule set, seen from the first.
pub(super) struct Pairing {
    pub category: Category,
    pub names: [String; 2],
    /// Its place in the match's own order.
    pub rank: u64,
    /// With White, and with Black.
    pub by_colour: [Results; 2],
    /// The games that repeat no earlier one.
    pub samples: Samples,
    /// The half-points of those games, with White and with Black.
    rounds: HashMap<RoundId, [Option<u8>; 2]>,
    /// The earliest round of each game, by its hash.
    first_rounds: HashMap<u64, RoundId>,
    /// Each player's losses off the board.
    pub forfeits: [BTreeMap<ForfeitKind, u64>; 2],
    pub endings: BTreeMap<String, u64>,
    pub lengths: Lengths,
    /// Games that are the same as an earlier one.
    pub repeats: u64,
    /// Games that began at an opening, and not at the rule set's start.
    pub from_openings: u64,
}

/// In turns.
pub(super) struct Lengths {
    total: u64,
    pub shortest: u64,
    pub longest: u64,
}

impl Pairing {
    pub fn new(category: Category, names: [String; 2], rank: u64) -> Pairing {
        let (by_colour, samples, rounds, first_rounds, forfeits, endings, repeats) =
            Default::default();
        let lengths = Lengths { total: 0, shortest: u64::MAX, longest: 0 };
        Pairing {
            category,
            names,
            rank,
            by_colour,
            samples,
            rounds,
            first_rounds,
            forfeits,
            endings,
            lengths,
            repeats,
            from_openings: 0,
        }
    }

    pub fn add(&mut self, game: &GameSummary, first_has_black: bool, round: RoundId) {
        let (colour, points) =
            (first_has_black.into(), for_player(game.white_points, first_has_black));
        // Some programs record results alone.
        if game.turns == 0 && matches!(round, RoundId::Other(_)) {
            self.set_sample(round, colour, Some(points));
        } else {
            self.add_sample(round, colour, points, game.hash);
        }
        let points = usize::from(points);
        self.by_colour[colour][points] += 1;
        if let Some(forfeit) = game.forfeit.filter(|_| points != 1) {
            *self.forfeits[points / 2].entry(forfeit).or_default() += 1;
        }
        *self.endings.entry(game.ending.clone()).or_default() += 1;
        self.from_openings += u64::from(!game.is_whole);
        self.lengths.total += game.turns;
        self.lengths.shortest = self.lengths.shortest.min(game.turns);
        self.lengths.longest = self.lengths.longest.max(game.turns);
    }

    /// A game that is played again tells nothing new, so it is a sample only in its earliest round.
    fn add_sample(&mut self, round: RoundId, colour: usize, points: u8, hash: u64) {
        if let Some(first) = self.first_rounds.get(&hash).copied() {
            self.repeats += 1;
            if first < round {
                return;
            }
            self.set_sample(first, colour, None);
        }
        self.first_rounds.insert(hash, round);
        self.set_sample(round, colour, Some(points));
    }

    fn set_sample(&mut self, round: RoundId, colour: usize, points: Option<u8>) {
        let games = self.rounds.entry(round).or_default();
        self.samples.count_of(*games).into_iter().for_each(|count| *count -= 1);
        games[colour] = points;
        self.samples.count_of(*games).into_iter().for_each(|count| *count += 1);
    }

    /// The first player's share of the points.
    pub fn score(&self) -> f64 {
        let [_, draws, wins] = self.results();
        (wins as f64 + draws as f64 / 2.0) / self.games() as f64
    }

    pub fn results(&self) -> Results {
        let [white, black] = self.by_colour;
        [0, 1, 2].map(|points| white[points] + black[points])
    }

    /// Those of White, whichever player that was.
    pub fn white_results(&self) -> Results {
        let [white, black] = self.by_colour;
        [0, 1, 2].map(|points| white[points] + black[2 - points])
    }

    pub fn games(&self) -> u64 {
        self.results().iter().sum()
    }

    pub fn mean_length(&self) -> f64 {
        self.lengths.total as f64 / self.games() as f64
    }

    pub fn estimate(&self) -> Estimate {
        Estimate::new(&self.samples)
    }
}

/// One player's half-points or, if `is_other`, the opponent's.
pub(super) fn for_player(points: u8, is_other: bool) -> u8 {
    if is_other { 2 - points } else { points }
}
