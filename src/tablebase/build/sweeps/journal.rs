//! The losses of each distance, on disk, so that memory needs no room for distances.
//!
//! An entry has one stripe's losses of one distance: a link to the stripe's entry before, then a set
//! for each run. The shortest distances have so many that theirs is the stripe's share of a plane.

use anyhow::Result;
use rayon::prelude::*;

use super::gaps::{self, Gaps};
use super::stripes::Stripes;
use crate::tablebase::build::scratch::{Scratch, ScratchFile};
use crate::tablebase::format::SHORTEST_STORED_DISTANCE;
use crate::tablebase::index::Index;

/// An entry's offset, length and distance. The length is 0 where there is none.
type Link = [u64; 3];

/// These distances all have the code 0, so nothing needs their losses by run.
fn is_dense(distance: u32) -> bool {
    distance <= SHORTEST_STORED_DISTANCE
}

pub(super) struct Journal {
    stripes: Stripes,
    file: ScratchFile,
    /// By stripe.
    latest: Vec<Link>,
}

/// An entry that is being made.
pub(super) struct Draft {
    stripes: Stripes,
    /// Only one of these is in use: the sets by run, or the words.
    sets: Vec<Gaps>,
    words: Vec<u64>,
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
        let start = || {
            let words = vec![0; stripes.words() * usize::from(is_dense(distance))];
            (make_room(), Draft { stripes, sets: vec![Gaps::default(); stripes.runs], words })
        };
        let add = |(room, draft): &mut (Room, Draft), (share, latest): (Share, &mut Link)| {
            let found = find(room, share, draft)?;
            if !draft.is_empty() {
                let mut bytes = bytemuck::bytes_of(latest).to_vec();
                draft.drain_into(&mut bytes);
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
        if self.words.is_empty() {
            let (run, place) = self.stripes.place(layout, colouring);
            self.sets[run].push(place);
        } else {
            self.words[self.stripes.word(layout, colouring)] |= 1 << (colouring % 64);
        }
    }

    fn is_empty(&self) -> bool {
        self.sets.iter().all(Gaps::is_empty) && self.words.iter().all(|&word| word == 0)
    }

    fn drain_into(&mut self, bytes: &mut Vec<u8>) {
        if self.words.is_empty() {
            self.sets.iter_mut().for_each(|set| set.drain_into(bytes));
        }
        bytes.extend(bytemuck::cast_slice::<_, u8>(&self.words));
        self.words.fill(0);
    }
}

impl Entry {
    /// By run. There are none for a distance whose code is 0.
    pub fn sets(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = if is_dense(self.distance) { &[] } else { &self.bytes[size_of::<Link>()..] };
        std::iter::from_fn(move || (!rest.is_empty()).then(|| gaps::take_set(&mut rest)))
    }

    /// Adds its positions to the stripe's share of a plane.
    pub fn add_to(&self, stripes: Stripes, words: &mut [u64]) {
        if is_dense(self.distance) {
            for (word, &bytes) in
                words.iter_mut().zip(self.bytes[size_of::<Link>()..].as_chunks().0)
            {
                *word |= u64::from_ne_bytes(bytes);
            }
        }
        for (run, set) in self.sets().enumerate() {
            for place in gaps::places(set) {
                let (layout, colouring) = stripes.position(run, place);
                words[stripes.word(layout, colouring)] |= 1 << (colouring % 64);
            }
        }
    }
}
