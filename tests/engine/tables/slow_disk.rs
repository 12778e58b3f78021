//! Tables on a disk that keeps the engine waiting. The clock is the test's own, and only reads move it.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use alquerque_engine::{Engine, Platform, Score, Storage, StoredFile, Variant};

use super::folder::{Folder, MOST_MEN};
use crate::samples::set_up;
use crate::searching::{limits, search};

/// In milliseconds.
#[derive(Default)]
struct Disk {
    now: AtomicU64,
    delay: AtomicU64,
}

struct OnDisk<T>(T, Arc<Disk>);

impl Platform for OnDisk<()> {
    fn now(&self) -> Option<Duration> {
        Some(Duration::from_millis(self.1.now.load(Relaxed)))
    }
}

impl Storage for OnDisk<Folder> {
    fn open(&self, name: &str) -> io::Result<Box<dyn StoredFile>> {
        Ok(Box::new(OnDisk(std::fs::read(self.0.file(name))?, Arc::clone(&self.1))))
    }
}

impl StoredFile for OnDisk<Vec<u8>> {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        self.1.now.fetch_add(self.1.delay.load(Relaxed), Relaxed);
        self.0.read(range)
    }
}

/// The score of a search for 5 ms, and the time that it took.
fn search_with_delay(fen: &str, delay: u64) -> (Score, u64) {
    let disk = Arc::new(Disk::default());
    let mut engine = Engine::on(OnDisk((), Arc::clone(&disk)));
    engine.set_table_source(Some(Arc::new(OnDisk(Folder::up_to(MOST_MEN), Arc::clone(&disk)))));
    // Opens the files.
    assert!(engine.probe(set_up(Variant::Forced, "b4/5/5/5/4w w").position()).is_some());
    disk.delay.store(delay, Relaxed);
    let limits = limits(|limits| {
        (limits.move_time, limits.depth) = (Some(Duration::from_millis(5)), Some(2));
    });
    let found = search(&mut engine, &set_up(Variant::Forced, fen), &limits);
    (found.score, disk.now.load(Relaxed))
}

#[test]
fn a_busy_disk_does_not_lose_the_game_on_time() {
    for fen in ["b3b/5/2w2/5/w3w w", "b3b/5/2w2/5/w3w b", "b3b/5/5/1w1w1/5 w"] {
        let (exact, _) = search_with_delay(fen, 0);
        let (score, time) = search_with_delay(fen, 2);
        assert_eq!(score.value(), exact.value(), "{fen}: a short wait is worth it");
        assert!(exact.value().is_some() && time > 5, "{fen}: {time} ms");

        let (score, time) = search_with_delay(fen, 30);
        assert!(time < 250, "{fen}: {time} ms");
        assert!(score.value().is_none_or(|value| Some(value) == exact.value()), "{fen}: {score}");
    }
}
