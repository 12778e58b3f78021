//! Lists a layout's quiet colourings, and not many others.
//!
//! Where one man could jump another, a quiet colouring that gives the first to the mover must give
//! the second too. Along a chain of such implications the mover's men are a leading run, so `k` men
//! have `k + 1` colourings instead of `2^k`. One digit for each chain numbers them all. The
//! implications between chains are ignored, which wastes about a third of the numbers.

use arrayvec::ArrayVec;

use super::packed::{Packed, Points, jumpable};
use crate::tablebase::index::MAX_MEN;
use crate::tablebase::mask::bits;

const MEN: usize = MAX_MEN as usize;

/// Men that imply each other, and so have one colour.
#[derive(Clone, Copy)]
struct Link {
    men: Points,
    chain: usize,
}

pub(super) struct Chains {
    /// Each implies those before it in its chain.
    links: ArrayVec<Link, MEN>,
    lengths: ArrayVec<u32, MEN>,
}

impl Chains {
    pub fn of(occupied: Points) -> Chains {
        let implied = implications(occupied);
        let mut men: ArrayVec<usize, MEN> = bits(occupied.into()).collect();
        men.sort_by_key(|&man| implied[man].count_ones());
        let mut chains = Chains { links: ArrayVec::new(), lengths: ArrayVec::new() };
        let (mut ends, mut linked) = ([0; MEN], 0);
        for man in men {
            if linked >> man & 1 != 0 {
                continue;
            }
            let mutual = bits(implied[man].into()).filter(|&other| implied[other] >> man & 1 != 0);
            let men: Points = mutual.map(|other| 1 << other).sum();
            let open = (0..chains.lengths.len()).filter(|&chain| ends[chain] & implied[man] != 0);
            let chain = open.max_by_key(|&chain| chains.lengths[chain]).unwrap_or_else(|| {
                chains.lengths.push(0);
                chains.lengths.len() - 1
            });
            chains.lengths[chain] += 1;
            chains.links.push(Link { men, chain });
            (ends[chain], linked) = (men, linked | men);
        }
        chains
    }

    pub fn count(&self) -> u32 {
        self.lengths.iter().map(|length| length + 1).product()
    }

    /// Men and their weights. A colouring's number is the sum of the weights of the mover's.
    pub fn weights(&self) -> impl Iterator<Item = (Points, u32)> {
        self.links.iter().map(|link| {
            let weight = self.lengths[..link.chain].iter().map(|length| length + 1).product();
            (1 << link.men.trailing_zeros(), weight)
        })
    }

    /// Replaces `list` with the `image` of the mover's men in each colouring, by their numbers.
    pub fn list(&self, image: impl Fn(Points) -> u32, list: &mut Vec<u32>) {
        list.clear();
        list.push(0);
        for chain in 0..self.lengths.len() {
            let run = list.len();
            for link in self.links.iter().filter(|link| link.chain == chain) {
                let (end, men) = (list.len(), image(link.men));
                list.extend_from_within(end - run..);
                list[end..].iter_mut().for_each(|movers| *movers |= men);
            }
        }
    }
}

/// For each man, those that are the mover's in every quiet colouring in which it is.
fn implications(occupied: Points) -> [Points; 25] {
    let empty = Packed { us: occupied, them: 0 }.empty();
    let mut implied = std::array::from_fn(|man| 1 << man | jumpable(1 << man, occupied, empty));
    for middle in bits(occupied.into()) {
        let onward: Points = implied[middle];
        for men in &mut implied {
            *men |= onward * (*men >> middle & 1);
        }
    }
    implied
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn every_quiet_colouring_is_listed_at_its_number(occupied in 1..1_u32 << 25) {
            let (chains, mut boards) = (Chains::of(occupied), Vec::new());
            chains.list(|men| men, &mut boards);
            prop_assert_eq!(boards.len(), chains.count() as usize);
            let subsets = std::iter::successors(Some(occupied), |us| Some(us.checked_sub(1)? & occupied));
            for board in subsets.map(|us| Packed { us, them: occupied ^ us }) {
                if !board.can_jump() {
                    let ours = chains.weights().filter(|(man, _)| board.us & man != 0);
                    prop_assert_eq!(boards[ours.map(|(_, weight)| weight as usize).sum::<usize>()], board.us);
                }
            }
        }
    }
}
