//! The finished layers. All of them take 28 GB, so those that do not fit in memory wait on disk.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::moves::add_captures;
use crate::tablebase::index::Index;
use crate::tablebase::layer::Layer;

/// Words that are read or written at a time.
const PIECE: usize = 1 << 16;

struct Entry {
    bytes: u64,
    layer: Option<Layer>,
    /// It has no name, so it goes when the process does, however that ends.
    copy: Option<File>,
}

pub(in crate::tablebase) struct Spool {
    folder: PathBuf,
    /// The bytes that may be in memory at once.
    budget: u64,
    /// From one man up.
    entries: Vec<Entry>,
}

impl Spool {
    pub fn new(folder: PathBuf, budget: u64) -> Spool {
        Spool { folder, budget, entries: Vec::new() }
    }

    pub fn last(&self) -> &Layer {
        let layer = self.entries.last().and_then(|entry| entry.layer.as_ref());
        layer.expect("the last layer stays in memory")
    }

    /// Adds the next layer, with each position valued by its captures: a loss where it has none.
    /// Leaves room for `working` bytes besides.
    pub fn add_layer(&mut self, working: u64) -> io::Result<()> {
        let index = Index::new(self.entries.len() as u32 + 1);
        let bytes = Layer::bytes(&index);
        let room = self.budget.saturating_sub(bytes);
        self.fetch(self.entries.len().saturating_sub(1)..self.entries.len(), room)?;
        let layer = Layer::new(index.men)?;
        // Each jump joins two of the empty points and the origin, and no pair is joined twice.
        let empty = 25 - index.men as usize;
        let smallest = self.entries.len().saturating_sub(empty * (empty + 1) / 2);
        let mut end = self.entries.len();
        loop {
            let fits = |&start: &usize| start + 1 == end || self.bytes(start..end) <= room;
            let start = (smallest..end).find(fits).unwrap_or(end);
            self.fetch(start..end, room)?;
            let group: Vec<_> =
                self.entries[start..end].iter().flat_map(|entry| &entry.layer).collect();
            add_captures(&layer, &group, end == self.entries.len());
            tracing::debug!(men = index.men, from = start + 1, to = end, "captures");
            if start == smallest {
                break;
            }
            end = start;
        }
        self.fetch(0..0, self.budget.saturating_sub(bytes + working))?;
        self.entries.push(Entry { bytes, layer: Some(layer), copy: None });
        Ok(())
    }

    fn bytes(&self, entries: Range<usize>) -> u64 {
        self.entries[entries].iter().map(|entry| entry.bytes).sum()
    }

    /// Has `wanted` in memory, and of the others only as many as `room` allows.
    fn fetch(&mut self, wanted: Range<usize>, room: u64) -> io::Result<()> {
        let mut held = self.bytes(wanted.clone());
        for (place, entry) in self.entries.iter_mut().enumerate() {
            if entry.layer.is_some() && !wanted.contains(&place) {
                held += entry.bytes;
                if let Some(layer) = entry.layer.take_if(|_| held > room)
                    && entry.copy.is_none()
                {
                    entry.copy = Some(write(&layer, tempfile::tempfile_in(&self.folder)?)?);
                }
            }
        }
        for place in wanted {
            if let Entry { layer: layer @ None, copy: Some(file), .. } = &mut self.entries[place] {
                *layer = Some(read(file, place as u32 + 1)?);
            }
        }
        Ok(())
    }
}

fn write(layer: &Layer, mut file: File) -> io::Result<File> {
    for piece in layer.words().chunks(PIECE) {
        let words: Vec<u64> = piece.iter().map(|word| word.load(Relaxed)).collect();
        file.write_all(bytemuck::cast_slice(&words))?;
    }
    Ok(file)
}

fn read(file: &mut File, men: u32) -> io::Result<Layer> {
    let layer = Layer::new(men)?;
    // The file is read in order, which disks like, while other threads unload what it gave.
    file.rewind()?;
    let pieces = layer.words().chunks(PIECE).map(|piece| {
        let mut words = vec![0_u64; piece.len()];
        file.read_exact(bytemuck::cast_slice_mut(&mut words)).map(|()| (piece, words))
    });
    pieces.par_bridge().try_for_each(|read| {
        let (piece, words) = read?;
        piece.iter().zip(words).for_each(|(word, read)| word.store(read, Relaxed));
        io::Result::Ok(())
    })?;
    Ok(layer)
}

#[test]
fn layers_that_wait_on_disk_give_the_same_values() {
    let folder = tempfile::tempdir().unwrap();
    let [ample, spilled] = [u64::MAX, 0].map(|budget| {
        let mut spool = Spool::new(folder.path().to_owned(), budget);
        for _ in 0..7 {
            spool.add_layer(0).unwrap();
            super::solve(spool.last(), &|_| ()).unwrap();
        }
        assert_eq!(super::find_inconsistency(spool.last()), None);
        assert_eq!(spool.entries.iter().any(|entry| entry.copy.is_some()), budget == 0);
        spool.last().words().iter().map(|word| word.load(Relaxed)).collect::<Vec<_>>()
    });
    assert!(ample == spilled);
}
