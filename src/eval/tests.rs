use fearless_simd::{Fallback, Simd};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::prelude::*;

use super::weights::WeightsCause;
use super::*;
use crate::board::{Bitboard, Symmetry};
use crate::rules::{Position, RuleSet, Rules, RulesType, Specialized, State, Variant};
use crate::simd::wide_vectors;
use crate::storage::FormatError;

/// Every position of some random games.
pub(crate) fn states(variant: RuleSet) -> Vec<State> {
    let mut rng = StdRng::seed_from_u64(1283);
    let mut states = Vec::new();
    for _ in 0..10 {
        let next = |position: &Position| Some(position.after(*position.turns().choose(&mut rng)?));
        let game = std::iter::successors(Some(Position::start(variant)), next).take(100);
        states.extend(game.map(|position| *position.state()));
    }
    states
}

#[derive(Clone, Copy)]
pub(crate) struct Scores<'a>(pub &'a Network, pub &'a [State]);

impl Specialized for Scores<'_> {
    type Output = Vec<i32>;

    fn run<R: RulesType, S: Simd>(self, rules: R, simd: S) -> Vec<i32> {
        let score = |state| self.0.evaluate(simd, &rules, state);
        self.1.iter().map(score).collect()
    }
}

fn noise(variant: RuleSet, shape: Shape, is_oriented: bool) -> Weights {
    let mut weights =
        Weights { layers: Layers::zero(shape), is_oriented, ..Weights::blank(variant) };
    let mut rng = StdRng::seed_from_u64(7);
    weights.layers.parts_mut().into_iter().for_each(|part| part.fill_with(|| rng.random()));
    weights
}

#[test]
fn each_rule_set_has_trained_weights_of_its_own() {
    for variant in RuleSet::built_in() {
        let weights = Weights::built_in(variant);
        assert_eq!(weights.rule_set, variant);
        assert!(!weights.layers.is_zero(), "{variant}");
    }
}

#[test]
fn a_users_rule_set_gets_the_nearest_weights_that_suit_it() {
    for (keys, nearest) in [
        ("base = 'forced'\nquiet_limit = 8\nstart = '4b/5/5/5/w4 b'", Some(Variant::Forced)),
        ("capture = 'optional'\nchain = 'none'", Some(Variant::Optional)),
        ("chain = 'to-the-end'", Some(Variant::Huffing)),
        ("steps = 'forward'", Some(Variant::Forward)),
        ("base = 'codecup'\nsteps = 'free'", Some(Variant::CodeCup)),
        ("base = 'catch-the-hare'\nchain = 'may-stop'", Some(Variant::CatchTheHare)),
        ("base = 'bagh-chal'\nwhite = { captures = false, fewest = 15 }", None),
        ("base = 'forced'\nsteps = 'no-return'", None),
        ("base = 'codecup'\nsteps = 'forward'", None),
        ("lines = ['a1 b1 c1']\nstart = 'w1b w'", None),
    ] {
        let own = RuleSet::from_toml(&format!("name = 'own'\n{keys}")).unwrap();
        let expected =
            nearest.map_or(Weights::blank(own), |variant| Weights::built_in(variant.into()));
        assert!(Weights::built_in(own) == Weights { rule_set: own, ..expected }, "{keys}");
    }
}

#[test]
fn any_weights_give_every_processor_the_same_bounded_scores() {
    for variant in RuleSet::built_in() {
        let noisy =
            [Shape::Narrow, Shape::Wide].map(|shape| Network::new(&noise(variant, shape, true)));
        for network in noisy.iter().chain([&Network::new(&Weights::built_in(variant))]) {
            let states = states(variant);
            let scores = variant.specialize(Scores(network, &states));
            assert_eq!(scores, variant.specialize_portably(Scores(network, &states)));
            if let Some(simd) = wide_vectors() {
                assert_eq!(scores, Scores(network, &states).run(variant.rules(), simd));
            }
            assert!(scores.iter().all(|score| score.abs() <= MAX_EVALUATION));
        }
    }
}

#[test]
fn the_largest_lead_is_no_win() {
    let codecup = RuleSet::from(Variant::CodeCup);
    let points = codecup.rules().board.sites();
    let (lone, rest) = points.split_first();
    let state = State::unmarked(rest, Bitboard::from_iter([lone]), crate::rules::Side::White);
    let network = &Network::new(&Weights::built_in(codecup));
    let score = codecup.specialize(Scores(network, &[state]))[0];
    assert!((47 * MAN..=MAX_EVALUATION).contains(&score), "{score}");
}

#[test]
fn forward_looks_the_same_from_either_side() {
    let inputs = |fen| {
        let position = Position::from_fen(Variant::Forward, fen).unwrap();
        Inputs::of(position.rules(), position.state())
    };
    let white = inputs("1b3/3b1/5/w4/2ww1 w");
    assert_eq!(white, inputs("2bb1/b4/5/3w1/1w3 b"));
    // White's men have 3, 4 and 4 ranks to cross, and Black's 4 and 3.
    assert_eq!(white.counts[..4], [8 + 1, 5, 11, 7]);
}

fn oriented(orienter: &Orienter, rules: Rules, state: &State) -> Inputs {
    let mut inputs = Inputs::of(rules, state);
    orienter.orient(Fallback::new(), rules, Shape::Wide, &mut inputs);
    inputs
}

#[test]
fn the_images_of_a_position_are_turned_to_one_of_them() {
    for variant in RuleSet::built_in().filter(|variant| !variant.rules().goes_forward()) {
        let (rules, states) = (variant.rules(), states(variant));
        let (orienter, mut ties) = (Orienter::new(rules), 0);
        for state in &states {
            let image = |symmetry: Symmetry| {
                let [us, them] = [state.us, state.them].map(|men| {
                    men.into_iter().map(|man| rules.board.image(symmetry, man)).collect()
                });
                State { us, them, ..*state }
            };
            let images: Vec<_> = rules.board.symmetries().into_iter().map(image).collect();
            let chosen = oriented(&orienter, rules, state);
            assert!(images.iter().any(|image| Inputs::of(rules, image) == chosen), "{variant}");
            ties += usize::from(images.iter().any(|it| oriented(&orienter, rules, it) != chosen));
        }
        assert!(2 * ties < states.len(), "{variant}: {ties} of {}", states.len());
    }
}

#[test]
fn a_mirror_takes_a_bar_to_the_other_side() {
    let [plain, mirrored] =
        [("1b3/3b1/5/w4/1ww2 w", "a2b2"), ("3b1/1b3/5/4w/2ww1 w", "e2d2")].map(|(fen, step)| {
            let position = Position::from_fen(Variant::Forward, fen).unwrap();
            let (rules, after) =
                (position.rules(), position.after(position.parse_turn(step).unwrap()));
            oriented(&Orienter::new(rules), rules, after.state())
        });
    assert!(plain == mirrored && plain.planes[2] != plain.planes[3]);
}

#[test]
fn both_sides_at_once_are_as_each_alone() {
    for variant in [Variant::Forced, Variant::CodeCup].map(RuleSet::from) {
        let (board, rules) = (variant.rules().board, variant.rules());
        for state @ State { us, them, .. } in states(variant) {
            let empty = state.empty(rules);
            let alone = [board.safe_steps(us, them, empty), board.safe_steps(them, us, empty)];
            assert_eq!(board.safe_steps_of_both(Fallback::new(), [us, them], empty), alone);
        }
    }
}

#[test]
fn a_safe_step_is_a_legal_one_that_cannot_be_jumped() {
    let forward = RuleSet::from(Variant::Forward);
    let rules = forward.rules();
    for state in states(forward).iter().filter(|state| state.jumpers(rules).is_empty()) {
        let (empty, mut safe) = (state.empty(rules), Bitboard::EMPTY);
        state.for_each_step(rules, |from, to| {
            let exposed = rules.board.exposed_points(state.them, empty | Bitboard::of(from));
            safe |= Bitboard::of(to) & !exposed;
        });
        assert_eq!(state.safe_steps(rules), safe);
    }
}

#[test]
fn a_lead_wins_only_if_the_move_limit_leaves_time() {
    let wdl = |score, move_number| {
        let fen = format!("bbb4/7/7/7/7/7/wwww3 w - 0 {move_number}");
        let position = Position::from_fen(Variant::CodeCup, &fen).unwrap();
        Odds { even: 200, spread: 50 }.wdl(score, InTime::of(&position))
    };
    // Three men take 49 turns, and 50 are left at move 76.
    assert_eq!([1, 76, 96].map(|move_number| wdl(900, move_number).win), [999, 530, 1]);
    assert_eq!(wdl(-900, 76).loss, 170);
}

#[test]
fn a_later_version_is_named() {
    let mut bytes = Weights::blank(Variant::Forced.into()).encode();
    bytes[8] = 5;
    assert!(matches!(Weights::decode(&bytes), Err(WeightsCause::Format(FormatError::Version(5)))));
}

#[test]
fn an_unknown_rule_set_is_not_taken_for_damage() {
    let mut bytes = Weights::blank(Variant::Forced.into()).encode();
    bytes[10] = b'm';
    let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(body).to_le_bytes();
    assert!(matches!(Weights::decode(&bytes), Err(WeightsCause::UnknownRuleSet)));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn weights_are_read_only_as_written(place: prop::sample::Index, change in 1..=255_u8, variant in prop::sample::select(Variant::ALL), is_wide: bool, is_oriented: bool) {
        let weights = noise(variant.into(), if is_wide { Shape::Wide } else { Shape::Narrow }, is_oriented);
        let mut bytes = weights.encode();
        prop_assert!(Weights::decode(&bytes).unwrap() == weights);
        let place = place.index(bytes.len());
        prop_assert!(Weights::decode(&bytes[..place]).is_err());
        prop_assert!(Weights::decode(&[&bytes[..], &[change]].concat()).is_err());
        bytes[place] ^= change;
        prop_assert!(Weights::decode(&bytes).is_err());
    }

    #[test]
    fn chances_add_up_and_rise_with_the_score(
        even in 0..1000_u16,
        spread in 1..1000_u16,
        score in -MAX_EVALUATION..MAX_EVALUATION,
    ) {
        let wdl = |score| Odds { even, spread }.wdl(score, InTime::ALWAYS);
        let (lower, higher) = (wdl(score / 20), wdl(score / 20 + 10));
        prop_assert!(lower.win <= higher.win && lower.loss >= higher.loss);
        let Wdl { win, draw, loss } = wdl(score);
        prop_assert_eq!(win + draw + loss, 1000);
        prop_assert!(win.max(draw).max(loss) < 1000);
    }
}
