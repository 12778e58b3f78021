//! Turning the board or trading colours changes nothing but the names of the points.

use std::collections::BTreeSet;

use alquerque_engine::Variant;
use proptest::prelude::*;

use crate::plain::{Plain, Point};
use crate::strategies::{position, seeded, set_ups_under};

#[derive(Clone, Copy, Debug)]
struct Symmetry {
    mirror_files: bool,
    mirror_ranks: bool,
    transpose: bool,
    trade_colours: bool,
}

impl Symmetry {
    fn apply(self, plain: &Plain) -> Plain {
        // Under `forward`, each side must keep facing the same way.
        let free = plain.keys.steps != "forward";
        let trade_colours = if free { self.trade_colours } else { self.mirror_ranks };
        let mirror =
            |line: i8, on| if on { plain.keys.lines[0].len() as i8 - 1 - line } else { line };
        let point = |&(file, rank): &Point| {
            let (file, rank) = (mirror(file, self.mirror_files), mirror(rank, self.mirror_ranks));
            if self.transpose && free { (rank, file) } else { (file, rank) }
        };
        let colour = |side| if (side == 'w') == trade_colours { 'b' } else { 'w' };
        Plain {
            men: plain.men.iter().map(|(man, &side)| (point(man), colour(side))).collect(),
            mover: colour(plain.mover),
            marked: plain.marked.iter().map(point).collect(),
            bars: plain.bars.iter().map(|(man, target)| (point(man), point(target))).collect(),
            ..plain.clone()
        }
    }
}

fn symmetries() -> impl Strategy<Value = Symmetry> {
    any::<[bool; 4]>().prop_map(|[mirror_files, mirror_ranks, transpose, trade_colours]| Symmetry {
        mirror_files,
        mirror_ranks,
        transpose,
        trade_colours,
    })
}

/// Trading colours changes when the move number goes up.
fn without_move_number(fen: String) -> String {
    fen.rsplit_once(' ').unwrap().0.to_owned()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn an_image_has_the_images_of_the_turns(plain in set_ups_under(&Variant::ALL[..5]), symmetry in symmetries()) {
        let image = position(&symmetry.apply(&plain));
        let reached = image.turns().into_iter().map(|turn| image.play(turn).unwrap().to_string());
        let images = plain.turns().into_iter().map(|turn| symmetry.apply(&turn.after).to_string());
        prop_assert_eq!(
            reached.map(without_move_number).collect::<BTreeSet<_>>(),
            images.map(without_move_number).collect::<BTreeSet<_>>()
        );
        prop_assert_eq!(image.perft(3), position(&plain).perft(3));
    }
}
