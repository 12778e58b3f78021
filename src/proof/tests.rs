//! The checker against certificates written out here, right and wrong.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::*;
use crate::rules::{RuleSet, Variant};
use crate::storage::Folder;
use crate::tablebase::{BuildLock, Plan, Tablebase, Value};

const FORMAT_1: &[u8] = include_bytes!("../../tests/data/proofs/format-1.proof");

/// Tables to two men.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    for variant in crate::tablebase::VARIANTS.map(RuleSet::from) {
        let lock = BuildLock::acquire(folder.path(), variant, || ()).unwrap();
        Plan::new(folder.path(), variant, 2).build(&lock, &|_, _| (), &|| true).unwrap();
    }
    folder
});

/// A position, the turn to play there, and its rank if it is to win.
type Line<'a> = (&'a str, &'a str, Option<u32>);

fn entry(variant: RuleSet, &(fen, turn, rank): &Line<'_>) -> Entry {
    let position = variant.parse_fen(fen).unwrap();
    let promise = if rank.is_some() { Promise::Win } else { Promise::NoLoss };
    Entry::new(
        Key::of(position.state()),
        position.parse_turn(turn).unwrap().mv,
        promise,
        rank.unwrap_or(0),
    )
}

/// Checks the claim that `fen` is worth at least `least`.
fn check(
    variant: RuleSet,
    fen: &str,
    least: Value,
    entries: Vec<Entry>,
) -> Result<Option<u32>, Flaw> {
    let position = variant.parse_fen(fen).unwrap();
    let claims = vec![Claim { position, bounds: Bounds { least, most: Value::Win } }];
    let certificate =
        Certificate::new(Contents { variant, table_men: 2, claims }, entries).unwrap();
    let (tables, _) = Tablebase::open(&Folder::new(FOLDER.path()), variant);
    Ok(Checker::new(&certificate, &tables)?.check(|_| ())?[0])
}

fn check_lines(variant: RuleSet, least: Value, lines: &[Line<'_>]) -> Result<Option<u32>, Flaw> {
    check(
        variant,
        lines[0].0,
        least,
        lines.iter().map(|line| entry(Variant::Forced.into(), line)).collect(),
    )
}

/// White gives the man on c1, and takes the taker.
const SACRIFICE: [Line<'static>; 2] =
    [("w4/5/5/2w2/1b2w w", "c2-c1", Some(2)), ("w4/5/5/5/3bw w", "e1xc1", Some(1))];

/// Black is shut in on the first rank, and White shuffles far away.
const SHUFFLE: [Line<'static>; 5] = [
    ("4w/5/wwwww/wwwww/1bbbb w", "e5-e4", None),
    ("5/4w/wwwww/wwwww/b1bbb w", "e4-e5", None),
    ("4w/5/wwwww/wwwww/bb1bb w", "e5-e4", None),
    ("5/4w/wwwww/wwwww/bbb1b w", "e4-e5", None),
    ("4w/5/wwwww/wwwww/bbbb1 w", "e5-e4", None),
];

#[test]
fn a_win_is_accepted_with_the_turns_that_it_takes() {
    let entries = || SACRIFICE.iter().map(|line| entry(Variant::Forced.into(), line)).collect();
    for (counter, turns) in [(50, 52), (99, 101)] {
        let fen = format!("{} - {counter}", SACRIFICE[0].0);
        assert_eq!(
            check(Variant::Forced.into(), &fen, Value::Win, entries()).unwrap(),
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
    let unclaimed = check(Variant::Forced.into(), SACRIFICE[0].0, Value::Draw, Vec::new());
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
    for ranks in [[3; 5], [10, 8, 6, 4, 2], [Entry::MAX_RANK; 5], [0; 5]] {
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
    let contents = Contents { variant: Variant::Forward.into(), table_men: 0, claims: Vec::new() };
    let certificate =
        Certificate::new(contents, vec![entry(Variant::Forced.into(), &SACRIFICE[0])]).unwrap();
    let [forward, forced] = [Variant::Forward.into(), Variant::Forced.into()]
        .map(|variant| Tablebase::open(&Folder::new(FOLDER.path()), variant).0);
    assert!(matches!(
        Checker::new(&certificate, &forward).unwrap().check(|_| ()),
        Err(Flaw::IllegalTurn(_))
    ));
    assert!(matches!(Checker::new(&certificate, &forced), Err(Flaw::OtherRules(_))));
}

fn read_whole(bytes: &[u8]) -> Result<Vec<Entry>, ProofError> {
    let certificate = Certificate::read(Box::new(bytes.to_vec()))?;
    let blocks = (0..certificate.block_count()).map(|number| certificate.block(number));
    Ok(blocks.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_damage_is_refused(place in 0..FORMAT_1.len(), change in 1..=u8::MAX) {
        let mut bytes = FORMAT_1.to_vec();
        prop_assert!(!read_whole(&bytes).unwrap().is_empty());
        prop_assert!(read_whole(&bytes[..place]).is_err());
        prop_assert!(read_whole(&[&bytes[..], &bytes[place..]].concat()).is_err());
        bytes[place] ^= change;
        prop_assert!(read_whole(&bytes).is_err());
    }

    #[test]
    fn every_position_and_turn_of_a_game_comes_back(
        variant in prop::sample::select(&Certificate::VARIANTS[..]).prop_map(RuleSet::from),
        choices in prop::collection::vec(any::<prop::sample::Index>(), 0..150),
    ) {
        let (mut position, mut played) = (variant.start(), Vec::new());
        for choice in choices {
            let turns = position.turns();
            let Some(&turn) = turns.get(choice.index(turns.len().max(1))) else { break };
            let entry = Entry::new(Key::of(position.state()), turn.mv, Promise::NoLoss, 0);
            prop_assert_eq!((*entry.key().position(variant).unwrap().state(), entry.turn()), (*position.state(), turn.mv));
            played.push((position, entry));
            position = position.after(turn);
        }
        let contents = Contents { variant, table_men: 0, claims: Vec::new() };
        let certificate = Certificate::new(contents, played.iter().map(|&(_, entry)| entry).collect()).unwrap();
        for (position, entry) in played {
            prop_assert_eq!(certificate.find(position.state()).unwrap().map(Entry::key), Some(entry.key()));
        }
    }
}
