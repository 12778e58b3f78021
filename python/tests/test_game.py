import copy
import pickle
import random

import pytest

import alquerque
from alquerque import Game


def perft(game, depth):
    if depth == 0:
        return 1
    total = 0
    for turn in game.turns():
        game.play(turn)
        total += perft(game, depth - 1)
        assert game.undo() == turn
    return total


def test_a_game_is_played_by_text_or_by_turn():
    game = Game("forced")
    assert str(game.play("C2C3")) == "c2-c3"
    [reply] = game.turns()
    assert (f"{reply}", reply.ugi(), reply.captured) == ("c4xc2", "c4c2", ["c3"])
    assert game.fen() == "bbbbb/bbbbb/bbwww/ww1ww/wwwww b - 1 1"
    game.play(reply)
    assert [str(turn) for turn in game.history()] == ["c2-c3", "c4xc2"]
    assert str(game).splitlines()[1:4] == ["b b . b b", "b b . w w", "w w b w w"]
    assert game._repr_svg_().count('class="white"') == 11


@pytest.mark.parametrize("variant", alquerque.variants())
def test_every_rule_set_counts_as_the_command_does(variant, run):
    assert perft(Game(variant), 3) == int(run("perft", "3", "--variant", variant).split()[-1])


def test_an_ending_names_its_winner():
    game = Game("forced", fen="5/5/5/b4/w4 w")
    assert game.outcome() is None
    game.play("a1xa3")
    outcome = game.outcome()
    assert (outcome.winner, outcome.ending, outcome.result) == ("white", "no men", "1-0")
    assert pickle.loads(pickle.dumps(outcome)) == outcome


@pytest.mark.parametrize("draw_rules", [True, False])
def test_copies_keep_the_history_that_draws(draw_rules):
    game = Game(fen="4b/5/5/5/w4 w", draw_rules=draw_rules)
    shuffle = ["a1a2", "e5e4", "a2a1", "e4e5"]
    for turn in shuffle:
        game.play(turn)
    for twin in (
        game.copy(),
        copy.copy(game),
        copy.deepcopy(game),
        pickle.loads(pickle.dumps(game)),
    ):
        assert twin == game != Game(fen=game.fen(), draw_rules=draw_rules)
        for turn in shuffle:
            twin.play(turn)
        assert (twin.outcome() is not None) == (twin.turns() == []) == draw_rules
    assert len(game.history()) == 4


def test_a_pickle_needs_no_file(own_rules):
    game = Game(own_rules)
    rng = random.Random(1)
    for _ in range(10):
        game.play(rng.choice(game.turns()))
    pickled = pickle.dumps((game, game.turns()))
    own_rules.unlink()
    assert pickle.loads(pickled) == (game, game.turns())


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: Game("chess"), "chess"),
        (lambda: Game("absent.toml"), "absent.toml"),
        (lambda: alquerque.RuleSet.from_toml('name = "a"\nchain = "no"'), "line 2"),
        (lambda: Game(fen="5/5 w"), "ranks"),
        (lambda: Game().play("c2-d3"), "not along a line"),
        (lambda: Game().play("hello"), "not a turn"),
        (lambda: Game().play(Game(fen="4b/5/5/5/w4 w").turns()[0]), "illegal"),
        (lambda: Game(fen="4b/5/5/5/w4 w - 100 60").play("a1a2"), "the game is over"),
        (lambda: Game().undo(), "no turn to take back"),
        (lambda: Game().continuations(["z0"]), "z0"),
    ],
)
def test_errors_name_their_cause(action, cause):
    with pytest.raises(ValueError, match=cause):
        action()


def test_a_hunt_has_names_and_hands_and_is_pickled_with_them():
    file = alquerque.RuleSet("bagh-chal").toml().replace("goats", "sheep")
    game = alquerque.Game(alquerque.RuleSet.from_toml(file))
    assert game.play("@c3").path == ["c3"]
    copy = pickle.loads(pickle.dumps(game))
    assert copy.in_hand() == {"white": 19, "black": 0}
    assert copy.rule_set.side_names == {"white": "sheep", "black": "tigers"}
    assert str(copy).endswith("sheep: 19 in hand")
    assert alquerque.RuleSet("pretwa").layout["b4"] == (0, -3)
