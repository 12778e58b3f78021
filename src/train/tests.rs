use fearless_simd::Fallback;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::model::{Model, NARROW, WIDE, gains, random_layers, to_floats};
use super::samples::TrainingSample;
use super::*;
use crate::batch::SeededRng;
use crate::eval::tests::{Scores, states};
use crate::eval::{
    InTime, Inputs, Layers, MAX_GAIN, Network, Odds, Orienter, Shape, Weights, progress,
};
use crate::rules::{Position, RuleSet, Side, Variant};
use crate::tablebase::Value;

fn position(variant: Variant, fen: &str) -> Position {
    Position::from_fen(variant, fen).unwrap()
}

fn sample(position: Position) -> TrainingSample {
    TrainingSample { inputs: Inputs::of(position.rules(), position.state()), target: 0.0 }
}

/// A position and its first turn, with no labels.
fn moment(position: Position) -> Moment {
    Moment { position, score: None, exact: None, turn: position.turns()[0], is_break: false }
}

fn random_record(variant: RuleSet, seed: u64) -> TrainingGame {
    let (mut rng, mut position, mut moments) =
        (SeededRng::new(seed), Position::start(variant), vec![]);
    while moments.len() < 60 && !position.turns().is_empty() {
        let turn = position.turns()[rng.below(position.turns().len())];
        let score = [None, Some(rng.below(1 << 16) as i16)][rng.below(2)];
        let exact = [None, Some(Value::Loss), Some(Value::Draw), Some(Value::Win)][rng.below(4)];
        moments.push(Moment { position, score, exact, turn, is_break: rng.below(2) == 0 });
        position = position.after(turn);
    }
    let winner = [None, Some(Side::White), Some(Side::Black)][rng.below(3)];
    TrainingGame { number: seed as u32, winner, moments }
}

#[test]
fn play_evaluates_as_training_does() {
    for variant in RuleSet::built_in() {
        let (rules, states) = (variant.rules(), states(variant));
        let (weights, orienter) = (Weights::built_in(variant), Orienter::new(rules));
        let sample = |state| {
            let mut inputs = Inputs::of(rules, state);
            if weights.is_oriented {
                orienter.orient(Fallback::new(), rules, Shape::Wide, &mut inputs);
            }
            TrainingSample { inputs, target: 0.0 }
        };
        let gains = gains(&to_floats(&weights.layers), &Vec::from_iter(states.iter().map(sample)));
        let scores = variant.specialize(Scores(&Network::new(&weights), &states));
        for ((state, score), gain) in states.iter().zip(scores).zip(gains) {
            let expected = MAX_GAIN * gain * Inputs::viewpoint(rules, state) as f32;
            let learned = score - progress(rules, state, &Inputs::of(rules, state));
            assert!((learned as f32 - expected).abs() < 5.0, "{variant}: {learned}, {expected}");
        }
    }
}

#[test]
fn the_gradient_is_the_slope_of_the_output() {
    check_gradient::<NARROW>();
    check_gradient::<WIDE>();
}

fn check_gradient<const WIDTH: usize>() {
    let position = position(Variant::Forced, "1bb2/3b1/5/w4/2ww1 w");
    let (sample, rules, shape) = (sample(position), position.rules(), Shape::of_width(WIDTH));
    let layers = random_layers(rules, shape, &mut SeededRng::new(3));
    let output = |layers: &Layers<f32>| {
        let gain = gains(layers, &[sample])[0];
        gain / (1.0 - gain * gain).sqrt()
    };
    let (model, mut gradient) = (Model::<WIDTH>::new(&layers), Layers::zero(shape));
    model.add_gradient(&model.trace(&sample), 1.0, &mut gradient);
    for (part, slopes) in gradient.parts().into_iter().enumerate() {
        let steepest =
            (0..slopes.len()).max_by(|&a, &b| slopes[a].abs().total_cmp(&slopes[b].abs()));
        let (index, mut moved) = (steepest.unwrap(), layers.clone());
        moved.parts_mut()[part][index] += 0.001;
        let measured = (output(&moved) - output(&layers)) / 0.001;
        assert!((measured / slopes[index] - 1.0).abs() < 0.02, "part {part}");
    }
}

#[test]
fn a_result_reaches_back_to_the_last_break() {
    let next = |last: &Moment| Some(moment(last.position.after(last.turn)));
    let first = moment(position(Variant::Forced, "4b/5/5/5/w4 w"));
    let mut moments: Vec<Moment> = std::iter::successors(Some(first), next).take(4).collect();
    moments[0].is_break = true;
    moments[1].exact = Some(Value::Draw);
    let mut samples = TrainingSet::new(Variant::Forced.into());
    samples.add(&TrainingGame { number: 0, winner: Some(Side::Black), moments });
    let targets: Vec<f32> =
        samples.training.iter().map(|sample| (sample.target * 10.0).round()).collect();
    assert_eq!(targets, [10.0, -10.0, 5.0]);
}

#[test]
fn a_man_about_to_be_lost_counts_against_the_position() {
    let before = position(Variant::Forced, "bb1bb/5/2b2/5/w1w1w w");
    let offer = Moment { turn: before.parse_turn("c1c2").unwrap(), ..moment(before) };
    let capture = moment(before.after(offer.turn));
    let after = capture.position.after(capture.turn);
    let (rules, state) = (after.rules(), after.state());
    let score = progress(rules, state, &Inputs::of(rules, state));
    let last = Moment { score: Some(score as i16), is_break: true, ..moment(after) };
    let mut samples = TrainingSet::new(Variant::Forced.into());
    samples.add(&TrainingGame { number: 0, winner: None, moments: vec![offer, capture, last] });
    let [after, before] = samples.training[..] else { panic!("two positions are quiet") };
    assert_eq!(after.target, 0.0);
    assert!((-250.0..-150.0).contains(&(before.target * MAX_GAIN)), "{}", before.target);
}

#[test]
fn an_excluded_position_is_known_turned_and_in_other_colours() {
    let mut samples = TrainingSet::new(Variant::Forced.into());
    samples.exclude(&position(Variant::Forced, "1b3/5/5/5/w1w2 w"));
    for fen in ["2b1b/5/5/5/3w1 b", "1b3/5/5/5/w1w2 b"] {
        let moments = vec![moment(position(Variant::Forced, fen))];
        samples.add(&TrainingGame { number: 0, winner: None, moments });
        assert_eq!(samples.games_excluded, 1, "{fen}");
    }
    assert_eq!(samples.games, 1);
}

#[test]
fn calibration_finds_the_odds_that_decided_the_games() {
    let (odds, mut calibration) = (Odds { even: 210, spread: 45 }, Calibration::default());
    assert_eq!(calibration.odds(), None);
    let start = moment(Position::start(Variant::Forced));
    for score in (-400..=400).step_by(50) {
        let chances = odds.wdl(score.into(), InTime::ALWAYS);
        let results = [
            (chances.win, Some(Side::White)),
            (chances.draw, None),
            (chances.loss, Some(Side::Black)),
        ];
        for (count, winner) in results {
            let moments = vec![Moment { score: Some(score), ..start }; count.into()];
            calibration.add(&TrainingGame { number: 0, winner, moments });
        }
    }
    assert_eq!(calibration.odds(), Some(odds));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_game_is_read_as_written(variant in prop::sample::select(Variant::ALL).prop_map(RuleSet::from), seed: u64) {
        let record = random_record(variant, seed);
        prop_assert_eq!(TrainingGame::decode(variant, &record.encode()), Some(record));
    }

    #[test]
    fn an_altered_game_is_refused_or_legal(
        variant in prop::sample::select(Variant::ALL).prop_map(RuleSet::from),
        seed: u64,
        place: prop::sample::Index,
        byte: u8,
    ) {
        let mut bytes = random_record(variant, seed).encode();
        *place.get_mut(&mut bytes) = byte;
        for moment in TrainingGame::decode(variant, &bytes).into_iter().flat_map(|record| record.moments) {
            prop_assert!(moment.position.turns().contains(&moment.turn));
        }
    }
}
