"""Each file in `pickles` was written by the release that names its folder."""

import dataclasses
import pickle
from pathlib import Path

import pytest

from alquerque import PLANES, Game, RuleSet, Score

ROW = RuleSet.from_toml(
    'name = "row"\nlines = ["a1 b1 c1 d1 e1 f1"]\nstart = "w3bb w"\nquiet_limit = 7'
)


def load(name):
    return pickle.loads((Path(__file__).parent / f"pickles/0.2.0/{name}.pickle").read_bytes())


def played(game, *turns):
    for turn in turns:
        game.play(turn)
    return game


def test_rule_sets_games_and_turns():
    huffed = played(Game(fen="4b/5/1b3/b4/w3b w e1 3 9"), "xe1,a1xa3")
    shuffle = ["a1a2", "e5e4", "a2a1", "e4e5"] * 2
    endless = played(Game(fen="4b/5/5/5/w4 w", draw_rules=False), *shuffle)
    row = played(Game(ROW), "a1-b1")
    assert load("rule-sets") == [RuleSet("sholo-guti"), ROW]
    assert load("games") == [huffed, endless, row]
    assert load("turns") == huffed.history() + row.history()


def test_scores_and_results():
    *searched, won, lost = load("scores")
    assert searched == [Score(-35), Score(win_in=3), Score(loss_in=4)]
    assert [(str(score), score.value, score.centipoints) for score in (won, lost)] == [
        ("table win", 1, None),
        ("table loss", -1, None),
    ]
    result = load("result")
    assert (str(result.turn), result.score.win_in) == ("a1xa3xc3", 1)
    assert (result.depth, result.nodes, result.lines[0].turns) == (3, 3, [result.turn])


def test_outcomes():
    won = played(Game("forced", "5/5/5/b4/w4 w"), "a1xa3")
    assert load("outcomes") == [won.outcome(), Game(fen="4b/5/5/5/w4 w - 100 60").outcome()]


def test_records():
    record, own = load("records")
    usual, other = record.root.variations
    assert (record.tags["White"], record.result) == ('Åsa "A" \\', "1-0")
    assert (record.root.comment, usual.comment) == ("start", "usual")
    assert (usual.nags, other.nags, str(other.turn)) == ((1,), (18,), "b2-c3")
    assert record.game() == played(Game("forced"), "c2-c3", "c4xc2")
    assert own.game() == played(Game(ROW), "a1-b1")


@pytest.mark.parametrize(("name", "rows"), [("samples", 2), ("self-play", 17)])
def test_arrays_have_every_column(name, rows):
    arrays = load(name)
    assert vars(arrays).keys() == {field.name for field in dataclasses.fields(arrays)}
    assert arrays.in_hand.tolist() == [[0, 0]] * rows


def test_arrays_give_their_games():
    samples = load("samples")
    assert samples.game(0) == Game("forced", "5/3b1/4w/w4/5 w")
    assert {str(turn): value for turn, value in samples.turns(0).items()} == {"e3xc5": 1}
    assert samples.settled.tolist() == [False, False]
    assert len(load("self-play").game(0).history()) == 17


def test_an_environment_goes_on_from_mid_turn():
    environment = load("environment")
    seen = environment.observe(environment.agent_selection)
    assert environment.observation_space("player_0").contains(seen)
    assert (
        environment.rule_set.points[seen["observation"][:, PLANES.index("moving")].argmax()] == "a3"
    )
    environment.step(environment.end_turn)
    assert [str(turn) for turn in environment.game.history()] == ["e5-e4", "a1xa3"]
    assert environment.max_turns == 50
