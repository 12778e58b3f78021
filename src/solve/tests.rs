use std::fs::{self, File};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rustc_hash::FxHashMap;

use super::goal::GoalKey;
use super::progress::ProgressError;
use super::proof_table::{NodeInfo, ProofTable, Status};
use super::solver::Solver;
use crate::rules::{Position, RuleSet, Variant};
use crate::storage::Folder;
use crate::tablebase::Tablebase;

/// Saved work of each version, with its rule set, its position, and its bytes besides the goals.
const SAVED: [(&[u8], Variant, &str, usize); 2] = [
    (
        include_bytes!("../../tests/data/proofs/format-1.progress"),
        Variant::Forced,
        "5/1b3/5/w4/w4 w",
        57,
    ),
    (include_bytes!("../../tests/data/proofs/format-2.progress"), Variant::Felli, "startpos", 64),
];

/// The number of goals read.
fn load(bytes: &[u8], rule_set: RuleSet, fen: &str) -> Result<usize, ProgressError> {
    let folder = tempfile::tempdir().unwrap();
    let (tables, pool) =
        (Tablebase::open(&Folder::new(folder.path()), rule_set).0, Solver::thread_pool(1).unwrap());
    let (mut solver, path) =
        (Solver::new(&tables, &pool, 1 << 20).unwrap(), folder.path().join("work"));
    fs::write(&path, bytes).unwrap();
    let position = Position::from_fen(rule_set, fen).unwrap();
    solver.load(File::open(&path).unwrap(), &position).map(|()| solver.effort.goals)
}

#[test]
fn saved_work_of_each_version_opens_whole() {
    for (bytes, variant, fen, other_bytes) in SAVED {
        let goals = load(bytes, variant.into(), fen).unwrap();
        assert!(goals > 0 && bytes.len() == other_bytes + 16 * goals, "{goals}");
    }
}

fn infos() -> impl Strategy<Value = NodeInfo> {
    let open = (1.0..1e30_f32).prop_map(Status::Open);
    let status = prop_oneof![3 => open, 1 => any::<u16>().prop_map(|rank| Status::Proved { rank })];
    (status, 0..1000_u16).prop_map(|(status, work)| NodeInfo { status, work })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    /// The keys are few, and many share their first word.
    #[test]
    fn a_proof_table_keeps_each_goal_apart_and_never_forgets_a_proof(
        writes in prop::collection::vec((1..12_u128, 0..4_u128, infos()), 0..200),
    ) {
        let (proof_table, mut expected) = (ProofTable::new(64).unwrap(), FxHashMap::<GoalKey, NodeInfo>::default());
        for (low, high, info) in writes {
            let key = GoalKey(high << (GoalKey::BITS - 2) | low);
            prop_assert_eq!(proof_table.set(key, info), !expected.contains_key(&key));
            expected.entry(key).and_modify(|old| *old = if old.is_proved() { *old } else { info }).or_insert(info);
        }
        let mut proof_table = proof_table.resized(50).unwrap();
        let keep = |info: NodeInfo| info.work.is_multiple_of(2);
        prop_assert_eq!(proof_table.retain(keep), expected.values().filter(|&&info| keep(info)).count());
        for (key, info) in expected {
            prop_assert_eq!(proof_table.get(key), keep(info).then_some(info));
        }
    }

    #[test]
    fn damaged_work_is_refused(version in 0..2_usize, place: prop::sample::Index, change in 1..=u8::MAX) {
        let (bytes, variant, fen, _) = SAVED[version];
        let (mut bytes, place) = (bytes.to_vec(), place.index(bytes.len()));
        prop_assert!(load(&bytes[..place], variant.into(), fen).is_err());
        bytes[place] ^= change;
        prop_assert!(load(&bytes, variant.into(), fen).is_err());
    }
}
