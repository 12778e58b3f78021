use std::fs::{self, File};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rustc_hash::FxHashMap;

use super::goal::GoalKey;
use super::memo::{Memo, Note, Status};
use super::progress::ProgressError;
use super::solver::Solver;
use crate::rules::{Position, Variant};
use crate::storage::Folder;
use crate::tablebase::Tablebase;

const PROGRESS_1: &[u8] = include_bytes!("../../tests/data/proofs/format-1.progress");
const ITS_POSITION: &str = "5/1b3/5/w4/w4 w";

/// The number of goals read.
fn load(bytes: &[u8]) -> Result<usize, ProgressError> {
    let folder = tempfile::tempdir().unwrap();
    let (tables, pool) = (
        Tablebase::open(&Folder::new(folder.path()), Variant::Forced.into()).0,
        Solver::thread_pool(1).unwrap(),
    );
    let (mut solver, path) =
        (Solver::new(&tables, &pool, 1 << 20).unwrap(), folder.path().join("work"));
    fs::write(&path, bytes).unwrap();
    let position = Position::from_fen(Variant::Forced, ITS_POSITION).unwrap();
    solver.load(File::open(&path).unwrap(), &position).map(|()| solver.effort.notes)
}

#[test]
fn saved_work_of_format_1_opens_whole() {
    const HEADER_AND_CHECKSUM: usize = 57;
    let goals = load(PROGRESS_1).unwrap();
    assert!(goals > 0 && PROGRESS_1.len() == HEADER_AND_CHECKSUM + 16 * goals, "{goals}");
}

fn notes() -> impl Strategy<Value = Note> {
    let open = (1.0..1e30_f32).prop_map(Status::Open);
    let status = prop_oneof![3 => open, 1 => any::<u16>().prop_map(|rank| Status::Proved { rank })];
    (status, 0..1000_u16).prop_map(|(status, work)| Note { status, work })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    /// The keys are few, and many share their first word.
    #[test]
    fn a_memo_keeps_each_goal_apart_and_never_forgets_a_proof(
        writes in prop::collection::vec((1..12_u128, 0..4_u128, notes()), 0..200),
    ) {
        let (memo, mut expected) = (Memo::new(64).unwrap(), FxHashMap::<GoalKey, Note>::default());
        for (low, high, note) in writes {
            let key = GoalKey(high << (GoalKey::BITS - 2) | low);
            prop_assert_eq!(memo.set(key, note), !expected.contains_key(&key));
            expected.entry(key).and_modify(|old| *old = if old.is_proved() { *old } else { note }).or_insert(note);
        }
        let mut memo = memo.resized(50).unwrap();
        let keep = |note: Note| note.work.is_multiple_of(2);
        prop_assert_eq!(memo.retain(keep), expected.values().filter(|&&note| keep(note)).count());
        for (key, note) in expected {
            prop_assert_eq!(memo.get(key), keep(note).then_some(note));
        }
    }

    #[test]
    fn damaged_work_is_refused(place in 0..PROGRESS_1.len(), change in 1..=u8::MAX) {
        let mut bytes = PROGRESS_1.to_vec();
        prop_assert!(load(&bytes[..place]).is_err());
        bytes[place] ^= change;
        prop_assert!(load(&bytes).is_err());
    }
}
