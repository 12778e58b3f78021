//! Whatever can still be won is won, and nothing else is called a win: with any history, counters
//! and missing files.

use std::collections::BTreeMap;
use std::fs;

use alquerque_engine::{
    Engine, Game, Limits, Position, RuleSet, Score, Side, Turn, Value, Variant,
};
use proptest::prelude::{ProptestConfig, any, prop, proptest};
use proptest::test_runner::RngSeed;
use rand::prelude::*;
use rustc_hash::FxHashMap;

use super::client::{field, run};
use super::folder::{Folder, VARIANTS, value};
use super::solving::with_proof;
use crate::samples::{endings, men_and_marks, set_up, with_counters};
use crate::searching::{depth, limits, nodes, search};

/// A rule set, and the limits that it is known to have.
#[derive(Clone, Copy)]
struct Case {
    rule_set: RuleSet,
    repetition: bool,
    quiet_limit: Option<u32>,
    move_limit: Option<u32>,
}

impl Case {
    fn built_in(variant: Variant) -> Case {
        Case {
            rule_set: variant.into(),
            repetition: true,
            quiet_limit: Some(100),
            move_limit: None,
        }
    }
}

/// Decides by brute force, and without tables, whether a side can force a win.
struct Referee {
    case: Case,
    numbers: FxHashMap<String, usize>,
    nodes: Vec<Node>,
    barred: Vec<usize>,
    /// By node, count of quiet turns and turns left.
    wins: FxHashMap<(usize, u32, u32), bool>,
}

struct Node {
    position: Position,
    /// The nodes that its turns lead to, and whether they remove a man.
    successors: Option<Vec<(usize, bool)>>,
}

impl Referee {
    /// More than any win of three men takes.
    const ENDLESS: u32 = 100;

    fn new(case: Case) -> Referee {
        let (numbers, wins) = Default::default();
        Referee { case, numbers, nodes: Vec::new(), barred: Vec::new(), wins }
    }

    fn number(&mut self, position: Position) -> usize {
        *self.numbers.entry(men_and_marks(&position)).or_insert_with(|| {
            self.nodes.push(Node { position, successors: None });
            self.nodes.len() - 1
        })
    }

    fn successors(&mut self, node: usize) -> Vec<(usize, bool)> {
        if self.nodes[node].successors.is_none() {
            let position = self.nodes[node].position;
            let nexts = position.turns().into_iter().map(|turn| position.after(turn));
            let successors = nexts.map(|next| (self.number(next), next.quiet_turns() == 0));
            self.nodes[node].successors = Some(successors.collect());
        }
        self.nodes[node].successors.clone().unwrap()
    }

    /// A win never needs a position twice, so only those that have stood twice already matter.
    fn can_win(&mut self, game: &Game, side: Side) -> bool {
        let mut position = *game.start();
        let mut stood = vec![self.number(position)];
        for &turn in game.turns() {
            position = position.after(turn);
            stood.push(self.number(position));
        }
        let has_stood_twice =
            |node: &usize| stood.iter().filter(|&other| other == node).count() > 1;
        self.barred = stood.iter().copied().filter(has_stood_twice).collect();
        self.barred.retain(|_| self.case.repetition);
        self.wins.clear();
        let is_black = u32::from(position.side_to_move() == Side::Black);
        let left = |last: u32| 2 * (last + 1 - position.move_number()) - is_black;
        let left = self.case.move_limit.map_or(u32::MAX, left);
        let quiet_turns = self.case.quiet_limit.map_or(0, |_| position.quiet_turns());
        self.forces(side, *stood.last().unwrap(), quiet_turns, left)
    }

    /// For the side to move.
    fn value(&mut self, game: &Game) -> Value {
        let mover = game.position().side_to_move();
        let winner = match game.outcome() {
            Some(outcome) => outcome.winner,
            None => [mover, mover.opponent()].into_iter().find(|&side| self.can_win(game, side)),
        };
        winner.map_or(Value::Draw, |side| if side == mover { Value::Win } else { Value::Loss })
    }

    fn turn_values(&mut self, game: &Game) -> BTreeMap<String, Value> {
        let after = |turn: Turn| {
            let mut next = game.clone();
            next.push(turn);
            (format!("{turn:#}"), -self.value(&next))
        };
        game.position().turns().into_iter().map(after).collect()
    }

    fn forces(&mut self, side: Side, node: usize, quiet_turns: u32, left: u32) -> bool {
        if let Some(&wins) = self.wins.get(&(node, quiet_turns, left)) {
            return wins;
        }
        let (position, successors) = (self.nodes[node].position, self.successors(node));
        let wins = if left == 0 {
            false
        } else if successors.is_empty() {
            position.side_to_move() != side
        } else if quiet_turns >= self.case.quiet_limit.unwrap_or(Referee::ENDLESS) {
            false
        } else {
            let left = left - u32::from(self.case.move_limit.is_some());
            let keeps = |(next, removes)| {
                !self.barred.contains(&next)
                    && self.forces(side, next, if removes { 0 } else { quiet_turns + 1 }, left)
            };
            let mut results = successors.into_iter().map(keeps);
            if position.side_to_move() == side { results.any(|w| w) } else { results.all(|w| w) }
        };
        self.wins.insert((node, quiet_turns, left), wins);
        wins
    }
}

/// What the tables themselves hold for a position.
fn without_limits(engine: &Engine, game: &Game) -> Value {
    match engine.exact_score(&with_counters(game, 0, 1)).unwrap() {
        Score::CursedWin => Value::Win,
        Score::BlessedLoss => Value::Loss,
        score => score.value().unwrap(),
    }
}

/// Little search, so that exact play does the work, and no limit on that.
fn exact_play() -> Limits {
    limits(|limits| (limits.depth, limits.nodes) = (Some(1), Some(u64::MAX)))
}

/// Wanders up and down the line of best play, which is where a repetition is most in the way.
fn add_history(game: &mut Game, guide: &mut Engine, rng: &mut StdRng) {
    let mut way_back: Vec<[String; 2]> = Vec::new();
    for _ in 0..rng.random_range(0..12) {
        let retreat = way_back.pop_if(|_| rng.random_bool(0.55));
        let mut reversed = [const { String::new() }; 2];
        for index in 0..2 {
            let turn = match &retreat {
                Some(steps) => game.position().parse_turn(&steps[index]).ok(),
                None => Some(search(guide, game, &depth(0)).turn),
            };
            let Some(turn) = turn else { return };
            game.push(turn);
            if game.outcome().is_some() || game.position().quiet_turns() == 0 {
                game.undo();
                return;
            }
            reversed[index] = turn.to_string().rsplit('-').collect();
        }
        way_back.extend(retreat.is_none().then_some(reversed));
    }
    if rng.random() {
        game.undo();
    }
}

/// Games of three men that the tables call won or lost, near to their limits and with a history.
fn samples(case: Case, whole: &Folder, count: usize, rng: &mut StdRng) -> Vec<Game> {
    let mut guide = whole.engine();
    let sample = |ending: Game| {
        let mut before = |limit: u32, most: u32| limit - rng.random_range(1..=most.min(limit));
        let quiet_turns = case.quiet_limit.map_or(0, |limit| before(limit, 60));
        let move_number = case.move_limit.map_or(1, |limit| before(limit, 25) + 1);
        let fen = format!("{} {quiet_turns} {move_number}", men_and_marks(ending.position()));
        let mut game = Game::new(Position::from_fen(case.rule_set, &fen).unwrap());
        if game.outcome().is_some() || without_limits(&guide, &game) == Value::Draw {
            return None;
        }
        add_history(&mut game, &mut guide, rng);
        Some(game)
    };
    endings(case.rule_set, 3..=3).filter_map(sample).take(count).collect()
}

fn play_out(mut game: Game, winner: Side, engines: [&mut Engine; 2], limits: &Limits) {
    while game.outcome().is_none() {
        let mover = usize::from(game.position().side_to_move() != winner);
        game.push(search(engines[mover], &game, [limits, &exact_play()][mover]).turn);
    }
    let (start, outcome) = (game.start(), game.outcome().unwrap());
    assert_eq!(outcome.winner, Some(winner), "{start:?} {:?}: {outcome}", game.turns());
}

/// Returns how many games could be won, and how many no longer could.
fn check_conversions(case: Case, whole: &Folder, count: usize) -> (usize, usize) {
    let mut rng = StdRng::seed_from_u64(1283);
    let (mut referee, mut defender, mut won) = (Referee::new(case), whole.engine(), 0);
    for game in samples(case, whole, count, &mut rng) {
        let damaged = Folder::empty();
        for (name, mut bytes) in whole.files() {
            match rng.random_range(0..5) {
                _ if !name.ends_with(".distances") => {}
                0 => continue,
                1 => bytes.truncate(bytes.len() / 2),
                2 => *bytes.last_mut().unwrap() ^= 1,
                _ => {}
            }
            fs::write(damaged.file(&name), bytes).unwrap();
        }
        let (mover, by_tables) = (game.position().side_to_move(), without_limits(&defender, &game));
        let winner = if by_tables == Value::Win { mover } else { mover.opponent() };
        let (can_win, mut engine) = (referee.can_win(&game, winner), damaged.engine());
        let score = search(&mut engine, &game, &exact_play()).score;
        let context = format!("{:?} {:?}: {score}", game.start(), game.turns());
        if can_win {
            assert_eq!(score.value(), Some(by_tables), "{context}");
            play_out(game, winner, [&mut engine, &mut defender], &exact_play());
            won += 1;
        } else {
            assert_eq!(score.value(), Some(Value::Draw), "{context}");
        }
    }
    (won, count - won)
}

#[test]
fn whatever_can_still_be_won_is_won() {
    for variant in VARIANTS {
        let (won, spoilt) = check_conversions(Case::built_in(variant), &Folder::up_to(3), 40);
        assert!(won > 10 && spoilt > 2, "{won} {spoilt}");
    }
}

#[test]
fn so_it_is_under_any_limits() {
    for (base, repetition, quiet_limit, move_limit) in [
        ("forced", true, 12, 0),
        ("huffing", false, 7, 0),
        ("forced", true, 0, 40),
        ("optional", true, 14, 30),
    ] {
        let text = format!(
            "name = 'own'\nbase = '{base}'\nrepetition = {repetition}
            quiet_limit = {quiet_limit}\nmove_limit = {move_limit}"
        );
        let (whole, rule_set) = (Folder::empty(), RuleSet::from_toml(&text).unwrap());
        let file = whole.file("own.toml");
        fs::write(&file, &text).unwrap();
        whole.succeed(&["build", "--men", "3", "--variant", file.to_str().unwrap()]);
        let [quiet_limit, move_limit] = [quiet_limit, move_limit].map(|n| (n > 0).then_some(n));
        let case = Case { rule_set, repetition, quiet_limit, move_limit };
        let (won, spoilt) = check_conversions(case, &whole, 30);
        assert!(won > 0 && spoilt > 0, "{text}: {won} {spoilt}");
    }
}

/// The value that a printed word or a `score` of the protocol stands for.
fn value_of(word: &str) -> Value {
    Score::from_word(word).and_then(Score::value).unwrap_or_else(|| panic!("{word} is not settled"))
}

/// Pairs of a turn and a word, with the turns in the protocol's spelling.
fn values_of<'a>(game: &Game, words: impl Iterator<Item = &'a str>) -> BTreeMap<String, Value> {
    let words: Vec<_> = words.map(|word| word.split(':').next().unwrap()).collect();
    let turn = |text| format!("{:#}", game.position().parse_turn(text).unwrap());
    words.chunks(2).map(|pair| (turn(pair[0]), value_of(pair[1]))).collect()
}

/// Asks every front end about each game, and holds its answers to the referee's.
fn check_front_ends(case: Case, folder: &Folder, games: &[Game]) {
    let file = |name| folder.file(name).to_str().unwrap().to_owned();
    let (rules, list, certificate) = (file("own.toml"), file("games"), file("own.certificate"));
    let line = |game: &Game| {
        let turns: String = game.turns().iter().map(|turn| format!(" {turn:#}")).collect();
        format!("{} moves{turns}", game.start())
    };
    fs::write(&list, games.iter().map(|game| line(game) + "\n").collect::<String>()).unwrap();
    let asked = ["--variant", &rules, "--file", &list, "--all-turns"];
    let (solve, no_tables) =
        (["solve", "--threads", "1", "--certificate", &certificate], Folder::empty());
    let printed = [
        folder.succeed(&[&["probe"], &asked[..]].concat()),
        folder.succeed(&[&solve[..], &asked].concat()),
        no_tables.succeed(&[&solve[..], &asked, &["--men", "0"]].concat()),
    ];
    let mut script = format!(
        "setoption name TablePath value {};setoption name VariantPath value {rules};\
         setoption name Variant value own;setoption name UCI_ShowWDL value true",
        folder.path().display()
    );
    for game in games {
        script += &format!(";position fen {};query values;query scores;go depth 1", line(game));
    }
    let replies = run(&script);
    let mut replies = replies.iter().filter(|line| !line.starts_with("info string"));

    let (mut referee, mut engine, mut defender) =
        (Referee::new(case), folder.engine(), folder.engine());
    for (number, game) in games.iter().enumerate() {
        let (value, turns, context) = (referee.value(game), referee.turn_values(game), line(game));
        assert_eq!(engine.exact_score(game).and_then(Score::value), Some(value), "{context}");
        for lines in &printed {
            let fields: Vec<_> = lines.lines().nth(number).unwrap().split('\t').collect();
            assert!(!fields.concat().contains("-or-"), "{context}: {fields:?}");
            assert_eq!(value_of(fields[1]), value, "{context}");
            assert_eq!(values_of(game, fields[3].split([' ', '='])), turns, "{context}");
        }
        for response in replies.by_ref().take(2) {
            assert_eq!(values_of(game, response.split(' ').skip(1)), turns, "{context}");
        }
        let certain = [["0", "0", "1000"], ["0", "1000", "0"], ["1000", "0", "0"]][value as usize];
        assert_eq!(field(replies.next().unwrap(), "wdl")[..3], certain, "{context}");
        assert_eq!(turns[&replies.next().unwrap()["bestmove ".len()..]], value, "{context}");
        if value == Value::Win {
            let winner = game.position().side_to_move();
            play_out(game.clone(), winner, [&mut engine, &mut defender], &exact_play());
        }
    }
    let claims = no_tables.succeed(&["check", &certificate]);
    for (fen, rest) in claims.lines().filter_map(|line| line.split_once('\t')) {
        let value = referee.value(&set_up(case.rule_set, fen));
        assert_eq!(value_of(rest.split('\t').next().unwrap()), value, "{fen}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16,
        rng_seed: RngSeed::Fixed(1283),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_front_end_agrees_with_brute_force(
        base in prop::sample::select(&["felli", "lau-kata-kati"][..]),
        capture in prop::sample::select(&["optional", "huffed", "compulsory"][..]),
        repetition in any::<bool>(),
        quiet_limit in prop::option::weighted(0.7, 2..16_u32),
        move_limit in prop::option::of(1..12_u32),
        seed in any::<u64>(),
    ) {
        let [quiet, last] = [quiet_limit, move_limit].map(|limit| limit.unwrap_or(0));
        let text = format!(
            "name = 'own'\nbase = '{base}'\ncapture = '{capture}'\nrepetition = {repetition}
            quiet_limit = {quiet}\nmove_limit = {last}"
        );
        let folder = Folder::empty();
        fs::write(folder.file("own.toml"), &text).unwrap();
        folder.succeed(&["build", "--men", "3", "--variant", folder.file("own.toml").to_str().unwrap()]);
        let case = Case { rule_set: RuleSet::from_toml(&text).unwrap(), repetition, quiet_limit, move_limit };
        check_front_ends(case, &folder, &samples(case, &folder, 8, &mut StdRng::seed_from_u64(seed)));
    }
}

#[test]
fn a_win_that_only_just_fits_the_move_limit_is_kept_and_one_that_does_not_is_a_draw() {
    let (folder, text) = (Folder::empty(), "name = 'own'\nbase = 'forced'\nmove_limit = 100");
    fs::write(folder.file("own.toml"), text).unwrap();
    folder.succeed(&[
        "build",
        "--men",
        "5",
        "--variant",
        folder.file("own.toml").to_str().unwrap(),
    ]);
    let at = |move_number| {
        let fen = format!("1b3/2w2/1w1b1/w4/5 w - 0 {move_number}");
        search(&mut folder.engine(), &set_up(RuleSet::from_toml(text).unwrap(), &fen), &depth(12))
    };
    let (in_time, late) = (at(88), at(89));
    assert_eq!((in_time.turn.to_string().as_str(), in_time.score), ("a2-a3", Score::WinIn(25)));
    assert_eq!((late.score, late.lines()[0].wdl.draw), (Score::CursedWin, 1000));
}

#[test]
fn a_turn_is_avoided_if_its_reply_would_repeat() {
    let mut game = set_up(Variant::Forced, "2b1w/5/w4/5/5 w");
    for text in "e5e4 c5d5 e4e5 d5c5 e5e4 c5d5".split(' ') {
        game.push(game.position().parse_turn(text).unwrap());
    }
    let (folder, repeating) = (Folder::up_to(3), game.position().parse_turn("e4e5").unwrap());
    let only_that = limits(|limits| (limits.depth, limits.turns) = (Some(18), vec![repeating]));
    assert_eq!(search(&mut folder.engine(), &game, &only_that).score, Score::CursedWin);
    let found = search(&mut folder.engine(), &game, &depth(18));
    assert!(found.turn != repeating && found.score.value() == Some(Value::Win));
    play_out(game, Side::White, [&mut folder.engine(), &mut folder.engine()], &nodes(20));
}

#[test]
fn values_alone_win_with_next_to_no_search() {
    let (whole, values) = (Folder::up_to(5), Folder::up_to(5));
    for name in values.files().into_keys().filter(|name| name.ends_with(".distances")) {
        fs::remove_file(values.file(&name)).unwrap();
    }
    let mut defender = whole.engine();
    for variant in VARIANTS {
        let hard = ["5/3w1/1w3/5/2b2 w", "5/w4/1b3/w4/5 w", "5/2b2/2b2/w1w2/w4 w"];
        for game in hard.map(|fen| set_up(variant, fen)) {
            play_out(game, Side::White, [&mut values.engine(), &mut defender], &nodes(20));
        }
    }
}

#[test]
fn a_proof_tells_both_sides_and_wins_despite_a_history() {
    let (whole, mut rng) = (Folder::up_to(3), StdRng::seed_from_u64(1283));
    let mut defender = whole.engine();
    for variant in VARIANTS {
        let wins = endings(variant, 3..=3).filter(|game| value(&defender, game) == Value::Win);
        let games: Vec<_> = wins.take(10).collect();
        let (folder, mut referee) = (with_proof(&games), Referee::new(Case::built_in(variant)));
        let mut engine = folder.engine();
        for start in games {
            let (mut game, winner) = (start.clone(), start.position().side_to_move());
            while game.outcome().is_none() {
                let is_winner = game.position().side_to_move() == winner;
                let expected = Some(if is_winner { Value::Win } else { Value::Loss });
                let found = search(&mut engine, &game, &nodes(1));
                let best = engine.turn_values(&game).into_iter().map(|(_, value)| value);
                let best = if is_winner { best.max() } else { best.min() };
                assert_eq!((found.score.value(), best), (expected, Some(expected)), "{game:?}");
                assert_eq!(engine.probe(game.position()).map(|probe| probe.value), expected);
                game.push(found.turn);
            }
            let mut game = start;
            add_history(&mut game, &mut engine, &mut rng);
            if referee.can_win(&game, winner) {
                play_out(game, winner, [&mut engine, &mut defender], &nodes(30_000));
            }
        }
    }
}
