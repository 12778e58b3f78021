//! Turns the network's output into points by a look-up: the search would wait longer for a square
//! root and a division.

use super::layers::{INPUT_ONE, WEIGHT_ONE, squash};

/// The most that the network adds or takes away.
pub(crate) const MAX_GAIN: f32 = 400.0;

/// The gain rises by at most one within a span of outputs, and no more after the last.
const SPAN: u32 = 512;
const SPANS: usize = 8192;

/// By span: its first gain in [`SPAN`]ths, and what carries that over where the gain rises.
pub(super) struct Gains([u32; SPANS]);

fn gain(output: u32) -> u32 {
    (MAX_GAIN * squash(output as f32 / (INPUT_ONE * WEIGHT_ONE) as f32)) as u32
}

impl Gains {
    pub fn new() -> Gains {
        Gains(std::array::from_fn(|span| {
            let (start, end) = (span as u32 * SPAN, (span as u32 + 1) * SPAN);
            let first = gain(start);
            let higher = (start..end).rev().take_while(|&output| gain(output) > first);
            first * SPAN + higher.count() as u32
        }))
    }

    #[inline(always)]
    pub fn of(&self, output: i32) -> i32 {
        let size = output.unsigned_abs();
        let gain = ((self.0[((size / SPAN) as usize).min(SPANS - 1)] + size % SPAN) / SPAN) as i32;
        if output < 0 { -gain } else { gain }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_follows_the_curve() {
        let gains = Gains::new();
        for output in (0..1 << 23).step_by(7).chain([i32::MAX]) {
            // Far out, the curve is flatter than its rounding errors.
            let slack = u32::from(output > 2 * INPUT_ONE * WEIGHT_ONE);
            assert!(gains.of(output).abs_diff(gain(output as u32) as i32) <= slack, "{output}");
            assert_eq!(gains.of(-output), -gains.of(output));
        }
    }
}
