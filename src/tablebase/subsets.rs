//! Numbers the sets of one size in rising order, by the combinatorial number system.

use super::index::MAX_MEN;
use super::mask::bits;

const PIECE_BITS: u32 = 9;
const PIECES: usize = 1 << PIECE_BITS;

static BINOMIALS: [[u64; MAX_MEN as usize + 1]; 65] = {
    let (mut table, mut items) = ([[0; MAX_MEN as usize + 1]; 65], 0);
    while items <= 64 {
        table[items][0] = 1;
        let mut chosen = 1;
        while items > 0 && chosen <= MAX_MEN as usize {
            table[items][chosen] = table[items - 1][chosen - 1] + table[items - 1][chosen];
            chosen += 1;
        }
        items += 1;
    }
    table
};

/// Zero for more than [`MAX_MEN`] chosen.
#[inline(always)]
pub(super) fn binomial(items: u32, chosen: u32) -> u64 {
    BINOMIALS[items as usize].get(chosen as usize).copied().unwrap_or(0)
}

/// The sets of some number of items. Ranks must fit 32 bits.
pub(super) struct Subsets {
    pub items: u32,
    /// What the lowest piece of a set adds to its rank.
    lowest: [u32; PIECES],
    /// The same for each higher piece, by the number of members below it.
    higher: Vec<[[u32; PIECES]; MAX_MEN as usize + 1]>,
}

impl Subsets {
    pub fn new(items: u32) -> Subsets {
        let table = |first: u32, below: u32| {
            std::array::from_fn(|piece| {
                let term = |(size, bit)| binomial((first + bit as u32).min(64), size);
                (below + 1..).zip(bits(piece as u64)).map(term).sum::<u64>() as u32
            })
        };
        let firsts = (PIECE_BITS..items).step_by(PIECE_BITS as usize);
        let higher = firsts.map(|first| std::array::from_fn(|below| table(first, below as u32)));
        Subsets { items, lowest: table(0, 0), higher: higher.collect() }
    }

    #[inline(always)]
    pub fn rank(&self, mut set: u64) -> u32 {
        let (mut rank, mut below) = (self.lowest[set as usize % PIECES], 0);
        for table in &self.higher {
            below += (set as usize % PIECES).count_ones() as usize;
            set >>= PIECE_BITS;
            rank += table[below][set as usize % PIECES];
        }
        rank
    }

    /// The set of `size` members that has this rank.
    #[inline(always)]
    pub fn set(&self, mut size: u32, rank: u32) -> u64 {
        let (mut set, mut rank) = (0, u64::from(rank));
        for item in (0..self.items).rev() {
            let without = binomial(item, size);
            let is_member = rank >= without;
            set |= u64::from(is_member) << item;
            rank -= without * u64::from(is_member);
            size -= u32::from(is_member);
        }
        set
    }
}

#[test]
fn ranks_count_the_sets_in_rising_order() {
    let subsets = Subsets::new(20);
    let mut counts = [0; 21];
    for set in 0..1_u64 << 20 {
        let count = &mut counts[set.count_ones() as usize];
        assert_eq!((subsets.rank(set), subsets.set(set.count_ones(), *count)), (*count, set));
        *count += 1;
    }
}
