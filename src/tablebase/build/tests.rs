use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use anyhow::Result;
use tempfile::{TempDir, tempdir};

use super::hunt::HuntLayers;
use super::layers::LayerStack;
use super::needs::Needs;
use super::pack::{CodedChunk, DRAW, SolvedLayer, write_files};
use super::scratch::Scratch;
use super::{BuildLock, BuildPlan};
use crate::rules::{Position, RuleSet, Variant};
use crate::storage::{Folder, Storage, StoredFile};
use crate::tablebase::format::{GROUP_BLOCKS, LongestWin};
use crate::tablebase::index::Index;
use crate::tablebase::layer_index::LayerIndex;
use crate::tablebase::mask::bits;
use crate::tablebase::name::Content;
use crate::tablebase::probe::Tablebase;

/// No symmetry, a piece that stands apart, and triangles in which a man lands where one was taken.
const ODD_BOARD: &str = r#"
lines = ["a1 b1 c1 d1", "a1 b2 c3", "c1 b2 a2", "d1 c3 a2", "b1 c3", "f1 f2"]
start = "b/3/w4 w"
"#;

fn build(rule_set: RuleSet, men: u32) -> TempDir {
    let folder = tempdir().unwrap();
    run(
        &BuildPlan::new(folder.path(), rule_set, men, None).unwrap(),
        folder.path(),
        rule_set,
        &|_, _| (),
    );
    folder
}

fn run(
    plan: &BuildPlan,
    folder: &Path,
    rule_set: RuleSet,
    on_progress: &(dyn Fn(u32, f64) + Sync),
) {
    plan.build(&BuildLock::acquire(folder, rule_set, || ()).unwrap(), on_progress, &|| true)
        .unwrap();
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let file = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())
    };
    fs::read_dir(folder).unwrap().flatten().map(file).collect()
}

/// Distances that fall with every turn leave no room for a false win, so this shows the tables right.
#[test]
fn every_value_and_distance_follows_from_the_games_own_turns() {
    // Of the last, which is there for its long layouts, only a sample.
    let felli = "base = 'felli'";
    for (board, men, stride) in [(felli, 4, 1), (ODD_BOARD, 8, 1), ("", 3, 1), (felli, 11, 97)] {
        for capture in ["optional", "huffed", "compulsory"] {
            for chain in ["none", "may-stop", "to-the-end"] {
                let text =
                    format!("name = 'own'\ncapture = '{capture}'\nchain = '{chain}'\n{board}");
                let rule_set = RuleSet::from_toml(&text).unwrap();
                assert_eq!(check_every(stride, rule_set, men), men);
            }
        }
    }
}

/// Checks one position in `stride`. Returns the men that the tables reach.
fn check_every(stride: usize, rule_set: RuleSet, men: u32) -> u32 {
    let folder = build(rule_set, men);
    let (tables, _) = Tablebase::open(&Folder::new(folder.path()), rule_set);
    for files in &tables.layers {
        let check = |state| {
            let checked = tables.check_position(files, state);
            checked.unwrap_or_else(|error| panic!("{error}\n{}", rule_set.to_toml()));
        };
        match &files.index {
            LayerIndex::Layouts(index) => {
                for position in (0..index.position_count() as u32).step_by(stride) {
                    let layout = index.layout((position >> index.men) as usize);
                    check(layout.state(position % (1 << index.men)));
                }
            }
            LayerIndex::Materials(layer) => {
                for index in &layer.materials {
                    let runs = index.runs(0..index.words);
                    let words = runs.flat_map(|run| run.words().zip(run.positions()));
                    let places =
                        words.flat_map(|(word, all)| bits(all).map(move |bit| (word, bit)));
                    places.step_by(stride).for_each(|(word, bit)| check(index.state(word, bit)));
                }
            }
        }
    }
    tables.max_men()
}

#[test]
fn so_do_those_of_a_hunt() {
    let odd_lines = ODD_BOARD.lines().nth(1).unwrap();
    let (herd, few) = ("{ captures = false, fewest = 3 }", "{ fewest = 2 }");
    for (board, start, white, black, stride) in [
        // Placements that can fill the board, by both sides, which both capture.
        ("lines = ['a1 b1 c1 d1', 'b1 b2 b3', 'd1 b3']", "1/1/4[3w3b] w", "{}", few, 1),
        (odd_lines, "b/3/5[4w] w", herd, "{}", 1),
        ("base = 'felli'", "bbb/bb1/1/3/2w w", "{}", herd, 5),
        // Beasts in hand, and a herd that takes them.
        ("base = 'felli'", "3/3/1/3/www[2b] b", few, "{ captures = false }", 7),
        // Twelve symmetries, and jumps round a circle.
        ("base = 'pretwa'", "b5/6/ww4/1[2w] w", herd, "{}", 53),
        // Long runs, and chunks of several words.
        ("", "b4/5/5/w4/wwww1 b", herd, "{}", 1999),
    ] {
        for capture in ["optional", "compulsory"] {
            for chain in ["none", "may-stop", "to-the-end"] {
                let text = format!(
                    "name = 'own'\ncapture = '{capture}'\nchain = '{chain}'\n{board}\n\
                     start = '{start}'\nwhite = {white}\nblack = {black}"
                );
                let rule_set = RuleSet::from_toml(&text).unwrap();
                let men = Position::start(rule_set).state().men_in_all();
                assert_eq!(check_every(stride, rule_set, men), men);
            }
        }
    }
}

#[test]
fn verify_finds_a_hunts_wrong_values_and_distances_under_sound_checksums() {
    let hunt = |chain| {
        let text = "name = 'own'\nbase = 'felli'\nstart = 'bbb/bbb/1/3/2w w'\ncapture = 'optional'";
        RuleSet::from_toml(&format!(
            "{text}\nchain = '{chain}'\nblack = {{ captures = false, fewest = 5 }}"
        ))
    };
    let (rule_set, other) = (hunt("may-stop").unwrap(), hunt("none").unwrap());
    for (content, name) in
        [(Content::Values, "own-07.values"), (Content::Distances, "own-07.distances")]
    {
        let folder = build(rule_set, 7);
        let scratch = Scratch::new(folder.path(), rule_set, u64::MAX);
        let mut layers = HuntLayers::new(other.rules(), &scratch);
        for index in LayerIndex::up_to(other, 7) {
            let LayerIndex::Materials(index) = index else { panic!("it is a hunt") };
            let solution = layers.solve(&index, &|_| ()).unwrap();
            solution.write_file(folder.path(), (rule_set, content), &scratch, &|_| ()).unwrap();
        }
        let (tables, _) = Tablebase::open(&Folder::new(folder.path()), rule_set);
        let error = tables.verify(folder.path(), None, &|_, _| (), &mut |_| Ok(())).unwrap_err();
        assert!(error.to_string().contains(&format!("{name}: what it holds for")), "{error}");
    }
}

#[test]
fn a_build_without_memory_that_is_cut_off_again_and_again_gives_the_same_bytes() {
    let huffed_felli =
        RuleSet::from_toml("name = 'own'\nbase = 'felli'\ncapture = 'huffed'\nchain = 'may-stop'");
    let cases =
        [(Variant::Forced.into(), 5), (Variant::Optional.into(), 4), (huffed_felli.unwrap(), 12)];
    for (rule_set, men) in cases {
        let folder = tempdir().unwrap();
        let attempt = |on_progress: &(dyn Fn(u32, f64) + Sync)| {
            let mut plan = BuildPlan::new(folder.path(), rule_set, men, None).unwrap();
            (plan.needs.memory, plan.scratch.checkpoint_positions) = (0, 0);
            catch_unwind(AssertUnwindSafe(|| run(&plan, folder.path(), rule_set, on_progress)))
        };
        let work = folder.path().join(format!("{rule_set}.work"));
        // In a layer that a later one needs, and then in the last, once it is solved.
        for cut_at in [men - 1, men] {
            let has_codes = !super::quiet::suits(rule_set.rules());
            let is_due =
                |at| at == cut_at && (!has_codes || work.join(format!("{at:02}.codes")).exists());
            assert!(attempt(&|at, _| assert!(!is_due(at))).is_err());
        }
        // A checkpoint that is damaged is made again.
        let layer = work.join("03.layer");
        fs::write(&layer, fs::read(&layer).unwrap().iter().map(|byte| !byte).collect::<Vec<_>>())
            .unwrap();
        attempt(&|_, _| ()).unwrap();
        assert!(files(folder.path()) == files(build(rule_set, men).path()), "{rule_set}");
        let (tables, _) = Tablebase::open(&Folder::new(folder.path()), rule_set);
        tables.verify(folder.path(), None, &|_, _| (), &mut |_| Ok(())).unwrap();
    }
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn the_documented_whole_builds_fit_their_memory_on_any_number_of_processors() {
    for (variant, mib) in [
        (Variant::Forced, 4096),
        (Variant::Huffing, 12288),
        (Variant::Optional, 12288),
        (Variant::BaghChal, 12288),
        (Variant::Adugo, 12288),
    ] {
        let rules = RuleSet::from(variant).rules();
        let indexes = LayerIndex::up_to(variant.into(), 24);
        let layers: Vec<_> = indexes.iter().map(|index| (index, true)).collect();
        let needs = on_threads(64, || Needs::of(rules, &layers, Some(mib << 20), u64::MAX));
        assert!(needs.memory <= mib << 20, "{needs:?}");
    }
}

/// Makes one loss last a turn longer.
struct Falsified<'a>(&'a dyn SolvedLayer);

impl SolvedLayer for Falsified<'_> {
    fn longest(&self) -> LongestWin {
        self.0.longest()
    }

    fn read(&self, blocks: Range<usize>) -> Result<Vec<CodedChunk>> {
        let (is_due, mut chunks) = (blocks.start == GROUP_BLOCKS, self.0.read(blocks)?);
        let mut codes = chunks.iter_mut().flat_map(|chunk| &mut chunk.codes);
        if let Some(code) = codes.find(|code| is_due && (1..DRAW).contains(code)) {
            *code += 1;
        }
        Ok(chunks)
    }
}

#[test]
fn verify_finds_one_wrong_distance_under_sound_checksums() {
    let rule_set = RuleSet::from(Variant::Felli);
    let folder = build(rule_set, 7);
    let (folder, rules) = (folder.path(), rule_set.rules());
    let scratch = Scratch::new(folder, rule_set, u64::MAX);
    let mut layers = LayerStack::new(rules, &scratch, u64::MAX);
    for index in Index::up_to(rules.board, 7) {
        let falsify = |solution: &dyn SolvedLayer| match index.men {
            7 => write_files(
                folder,
                rule_set,
                &index,
                &Content::BOTH,
                &Falsified(solution),
                &scratch,
                &|_| (),
            ),
            _ => Ok(()),
        };
        layers.solve(&index, true, &|_| (), &falsify).unwrap();
    }
    let (tables, _) = Tablebase::open(&Folder::new(folder), rule_set);
    let error = tables.verify(folder, None, &|_, _| (), &mut |_| Ok(())).unwrap_err().to_string();
    assert!(error.contains("felli-07.distances: what it holds for"), "{error}");
}

/// A folder as a web server would give it, which notes the length of each range.
struct Remote<T>(T, Arc<Mutex<Vec<u64>>>);

impl Storage for Remote<Folder> {
    fn open(&self, name: &str) -> io::Result<Box<dyn StoredFile>> {
        Ok(Box::new(Remote(self.0.open(name)?, Arc::clone(&self.1))))
    }
}

impl StoredFile for Remote<Box<dyn StoredFile>> {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        self.1.lock().unwrap().push(range.end - range.start);
        self.0.read(range)
    }

    fn is_remote(&self) -> bool {
        true
    }
}

#[test]
fn a_remote_probe_reads_a_header_two_entries_and_a_group() {
    let rule_set = RuleSet::from(Variant::Forced);
    let folder = build(rule_set, 4);
    let remote = Remote(Folder::new(folder.path()), Arc::default());
    let (tables, _) = Tablebase::open(&remote, rule_set);
    assert!(tables.is_remote() && tables.max_men() == 4 && remote.1.lock().unwrap().is_empty());
    let state = *Position::from_fen(rule_set, "b3b/5/5/5/w3w w").unwrap().state();
    let (local, _) = Tablebase::open(&remote.0, rule_set);
    assert_eq!(tables.value(&state).unwrap(), local.value(&state).unwrap());
    let ranges = remote.1.lock().unwrap();
    assert!(matches!(ranges[..], [..=21_000, 24, ..=1000]), "{ranges:?}");
}

#[test]
fn so_does_one_of_a_hunt_though_there_is_a_capture() {
    let rule_set =
        RuleSet::from_toml(include_str!("../../../tests/data/tables-v3/fox.toml")).unwrap();
    let remote = Remote(Folder::new("tests/data/tables-v3"), Arc::default());
    let (tables, _) = Tablebase::open(&remote, rule_set);
    let state = *Position::from_fen(rule_set, "3/3/b/1w1/3[4w] b").unwrap().state();
    let (local, _) = Tablebase::open(&remote.0, rule_set);
    assert_eq!(tables.value(&state).unwrap(), local.value(&state).unwrap());
    let ranges = remote.1.lock().unwrap();
    assert!(matches!(ranges[..], [..=21_000, 24, ..=1000]), "{ranges:?}");
}
