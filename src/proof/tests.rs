//! The checker against certificates written out here, right and wrong.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::*;
use crate::rules::{Position, RuleSet, Variant};
use crate::storage::Folder;
use crate::tablebase::build::{BuildLock, BuildPlan};
use crate::tablebase::{Tablebase, Value};

const FORMAT_1: &[u8] = include_bytes!("../../tests/data/proofs/format-1.proof");
const FORMAT_2: &[u8] = include_bytes!("../../tests/data/proofs/format-2.proof");
const FORMAT_3: &[u8] = include_bytes!("../../tests/data/proofs/format-3.proof");

/// Tables to two men.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    for rule_set in [Variant::Forced, Variant::Huffing].map(RuleSet::from) {
        let lock = BuildLock::acquire(folder.path(), rule_set, || ()).unwrap();
        BuildPlan::new(folder.path(), rule_set, 2, None)
            .unwrap()
            .build(&lock, &|_, _| (), &|| true)
            .unwrap();
    }
    folder
});

/// A position, the turn to play there, and its rank if it is to win.
type Advice<'a> = (&'a str, &'a str, Option<u32>);

fn entries(lines: &[Advice<'_>]) -> Entries {
    let forced = RuleSet::from(Variant::Forced);
    let mut entries = Entries::new(forced);
    for &(fen, turn, rank) in lines {
        let position = Position::from_fen(forced, fen).unwrap();
        let promise = if rank.is_some() { Promise::Win } else { Promise::NoLoss };
        entries.push(
            position.state(),
            position.parse_turn(turn).unwrap().mv,
            promise,
            rank.unwrap_or(0),
        );
    }
    entries
}

/// Checks the claim that `fen` is worth at least `least`.
fn check(
    rule_set: RuleSet,
    fen: &str,
    least: Value,
    entries: Entries,
) -> Result<Option<u32>, Flaw> {
    let position = Position::from_fen(rule_set, fen).unwrap();
    let claims = vec![Claim { position, bounds: Bounds { least, most: Value::Win } }];
    let certificate =
        Certificate::new(ProofContents { rule_set, table_men: 2, claims }, entries).unwrap();
    let (tables, _) = Tablebase::open(&Folder::new(FOLDER.path()), rule_set);
    Ok(Checker::new(&certificate, &tables)?.check(|_| ())?[0])
}

fn check_lines(rule_set: RuleSet, least: Value, lines: &[Advice<'_>]) -> Result<Option<u32>, Flaw> {
    check(rule_set, lines[0].0, least, entries(lines))
}

/// White gives the man on c1, and takes the taker.
const SACRIFICE: [Advice<'static>; 2] =
    [("w4/5/5/2w2/1b2w w", "c2-c1", Some(2)), ("w4/5/5/5/3bw w", "e1xc1", Some(1))];

/// Black is shut in on the first rank, and White shuffles far away.
const SHUFFLE: [Advice<'static>; 5] = [
    ("4w/5/wwwww/wwwww/1bbbb w", "e5-e4", None),
    ("5/4w/wwwww/wwwww/b1bbb w", "e4-e5", None),
    ("4w/5/wwwww/wwwww/bb1bb w", "e5-e4", None),
    ("5/4w/wwwww/wwwww/bbb1b w", "e4-e5", None),
    ("4w/5/wwwww/wwwww/bbbb1 w", "e5-e4", None),
];

#[test]
fn a_win_is_accepted_with_the_turns_that_it_takes() {
    for (counter, turns) in [(50, 52), (99, 101)] {
        let fen = format!("{} - {counter}", SACRIFICE[0].0);
        assert_eq!(
            check(Variant::Forced.into(), &fen, Value::Win, entries(&SACRIFICE)).unwrap(),
            Some(turns)
        );
    }
}

#[test]
fn a_missing_reply_is_rejected() {
    let flaw = check_lines(Variant::Forced.into(), Value::Win, &SACRIFICE[..1]).unwrap_err();
    assert!(
        matches!(flaw, Flaw::MissingReply(..)) && flaw.to_string().contains(SACRIFICE[1].0),
        "{flaw}"
    );
    let unclaimed = check(Variant::Forced.into(), SACRIFICE[0].0, Value::Draw, entries(&[]));
    assert!(matches!(unclaimed, Err(Flaw::MissingReply(..))));
}

#[test]
fn a_win_may_not_rest_on_a_draw() {
    let lines = [SACRIFICE[0], (SACRIFICE[1].0, SACRIFICE[1].1, None)];
    assert!(matches!(
        check_lines(Variant::Forced.into(), Value::Win, &lines),
        Err(Flaw::MissingReply(..))
    ));
}

#[test]
fn a_cycle_holds_a_draw_and_is_rejected_in_a_win() {
    assert_eq!(check_lines(Variant::Forced.into(), Value::Draw, &SHUFFLE).unwrap(), None);
    for ranks in [[3; 5], [10, 8, 6, 4, 2], [2047; 5], [0; 5]] {
        let lines =
            [0, 1, 2, 3, 4].map(|line| (SHUFFLE[line].0, SHUFFLE[line].1, Some(ranks[line])));
        assert!(matches!(
            check_lines(Variant::Forced.into(), Value::Win, &lines),
            Err(Flaw::NoProgress(_))
        ));
    }
}

#[test]
fn a_wrong_leaf_is_rejected() {
    let (fen, turn) = ("4b/5/5/b4/w4 w", "a1xa3");
    assert_eq!(
        check_lines(Variant::Forced.into(), Value::Draw, &[(fen, turn, None)]).unwrap(),
        None
    );
    let flaw = check_lines(Variant::Forced.into(), Value::Win, &[(fen, turn, Some(1))]);
    assert!(matches!(flaw, Err(Flaw::WrongLeaf(_, Value::Draw))), "{flaw:?}");
}

#[test]
fn a_wrong_rule_set_is_rejected() {
    // Under `huffing` Black may pass up the capture, and under `forward` White may not step back.
    assert!(matches!(
        check_lines(Variant::Huffing.into(), Value::Win, &SACRIFICE),
        Err(Flaw::MissingReply(..))
    ));
    let contents =
        ProofContents { rule_set: Variant::Forward.into(), table_men: 0, claims: Vec::new() };
    let certificate = Certificate::new(contents, entries(&SACRIFICE[..1])).unwrap();
    let [forward, forced] = [Variant::Forward.into(), Variant::Forced.into()]
        .map(|rule_set| Tablebase::open(&Folder::new(FOLDER.path()), rule_set).0);
    assert!(matches!(
        Checker::new(&certificate, &forward).unwrap().check(|_| ()),
        Err(Flaw::IllegalTurn(_))
    ));
    assert!(matches!(Checker::new(&certificate, &forced), Err(Flaw::OtherRules(_))));
}

#[test]
fn the_highest_rank_is_found_where_the_header_lacks_it_and_checked_where_it_does_not() {
    let [old, new] =
        [FORMAT_1, FORMAT_3].map(|file| Certificate::read(Box::new(file.to_vec())).unwrap());
    assert!(old.highest_rank.get().is_none() && old.highest_rank().unwrap() > Some(0));
    assert_eq!(new.highest_rank.get(), Some(&2));
    let (tables, _) = Tablebase::open(&Folder::new(FOLDER.path()), new.contents.rule_set);
    let understated = Certificate { highest_rank: 1.into(), ..new };
    let checked = Checker::new(&understated, &tables).unwrap().check(|_| ());
    assert!(matches!(checked, Err(Flaw::HighestRank)), "{checked:?}");
}

fn read_whole(bytes: &[u8]) -> Result<usize, ProofError> {
    let certificate = Certificate::read(Box::new(bytes.to_vec()))?;
    (0..certificate.block_count()).try_for_each(|number| certificate.block(number).map(drop))?;
    Ok(certificate.entry_count)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_damage_is_refused(
        file in prop::sample::select(&[FORMAT_1, FORMAT_2, FORMAT_3][..]),
        place: prop::sample::Index,
        change in 1..=u8::MAX,
    ) {
        let (mut bytes, place) = (file.to_vec(), place.index(file.len()));
        prop_assert!(read_whole(&bytes).unwrap() > 0);
        prop_assert!(read_whole(&bytes[..place]).is_err());
        prop_assert!(read_whole(&[&bytes[..], &bytes[place..]].concat()).is_err());
        bytes[place] ^= change;
        prop_assert!(read_whole(&bytes).is_err());
    }

    #[test]
    fn every_position_and_turn_of_a_game_comes_back(
        rule_set in prop::sample::select(Vec::from_iter(RuleSet::built_in().filter(|&rules| Certificate::supports(rules).is_ok()))),
        choices in prop::collection::vec(any::<prop::sample::Index>(), 0..150),
    ) {
        let (mut position, mut played, mut entries) = (Position::start(rule_set), Vec::new(), Entries::new(rule_set));
        for (rank, choice) in (0..).zip(choices) {
            let turns = position.turns();
            let Some(&turn) = turns.get(choice.index(turns.len().max(1))) else { break };
            entries.push(position.state(), turn.mv, Promise::Win, rank);
            played.push((*position.state(), turn.mv));
            position = position.after(turn);
        }
        let certificate = Certificate::new(ProofContents { rule_set, table_men: 0, claims: Vec::new() }, entries).unwrap();
        let (tables, _) = Tablebase::open(&std::collections::HashMap::new(), rule_set);
        let checker = Checker::new(&certificate, &tables).unwrap();
        for &(state, _) in &played {
            // A position that came again keeps its lowest rank.
            let first = played.iter().position(|(other, _)| *other == state).unwrap();
            let entry = certificate.find(&state).unwrap().unwrap();
            prop_assert_eq!((entry.rank as usize, entry.turn), (first, played[first].1));
            prop_assert_eq!(*checker.position(entry.key).unwrap().state(), state);
        }
    }
}
