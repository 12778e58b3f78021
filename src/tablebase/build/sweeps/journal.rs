//! The losses of each distance, on disk, so that memory needs no room for distances.
//!
//! An entry has one stripe's losses of one distance: a link to the stripe's entry before, then a set
//! for each run.

use anyhow::Result;
use rayon::prelude::*;

use super::gaps::{self, Gaps};
use super::stripes::Stripes;
use crate::tablebase::build::scratch::{Scratch, ScratchFile};
use crate::tablebase::index::Index;

/// An entry's offset, length and distance. The length is 0 where there is none.
type Link = [u64; 3];

pub(super) struct Journal {
    stripes: Stripes,
    file: ScratchFile,
    /// By stripe.
    latest: Vec<Link>,
}

/// An entry that is being made.
pub(super) struct Draft {
    stripes: Stripes,
    /// By run.
    sets: Vec<Gaps>,
}

pub(super) struct Entry {
    pub distance: u32,
    bytes: Vec<u8>,
}

impl Journal {
    pub fn new(index: &Index, scratch: &Scratch) -> Result<Journal> {
        let stripes = Stripes::of(index);
        Ok(Journal { stripes, file: scratch.temporary()?, latest: vec![[0; 3]; stripes.count()] })
    }

    /// Lets `find` list the losses of each stripe, given its item of `shares` and a thread's own room.
    pub fn add<Share, Room, T: Send>(
        &mut self,
        distance: u32,
        shares: impl IndexedParallelIterator<Item = Share>,
        make_room: impl Fn() -> Room + Sync,
        find: impl Fn(&mut Room, Share, &mut Draft) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (stripes, file) = (self.stripes, &self.file);
        let start = || (make_room(), Draft { stripes, sets: vec![Gaps::default(); stripes.runs] });
        let add = |(room, draft): &mut (Room, Draft), (share, latest): (Share, &mut Link)| {
            let found = find(room, share, draft)?;
            if !draft.sets.iter().all(Gaps::is_empty) {
                let mut bytes = bytemuck::bytes_of(latest).to_vec();
                draft.sets.iter_mut().for_each(|set| set.drain_into(&mut bytes));
                *latest = [file.append(&bytes)?, bytes.len() as u64, distance.into()];
            }
            Ok(found)
        };
        shares.zip(&mut self.latest).map_init(start, add).collect()
    }

    /// A stripe's entries from the latest back to that of `least_distance`.
    pub fn entries(&self, stripe: usize, least_distance: u32) -> Result<Vec<Entry>> {
        let ([mut offset, mut length, mut distance], mut entries) = (self.latest[stripe], vec![]);
        while length > 0 && distance >= least_distance.into() {
            let mut entry = Entry { distance: distance as u32, bytes: vec![0; length as usize] };
            self.file.read(offset, &mut entry.bytes)?;
            [offset, length, distance] =
                bytemuck::pod_read_unaligned::<Link>(&entry.bytes[..size_of::<Link>()]);
            entries.push(entry);
        }
        Ok(entries)
    }
}

impl Draft {
    /// Positions must rise: by their layout's place in the stripe, then by colouring.
    #[inline(always)]
    pub fn push(&mut self, layout: usize, colouring: u32) {
        let (run, place) = self.stripes.place(layout, colouring);
        self.sets[run].push(place);
    }
}

impl Entry {
    /// By run.
    pub fn sets(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.bytes[size_of::<Link>()..];
        std::iter::from_fn(move || (!rest.is_empty()).then(|| gaps::take_set(&mut rest)))
    }
}
