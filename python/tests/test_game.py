import copy
import pickle
import random
import threading

import numpy as np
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


@pytest.mark.parametrize("variant", ["huffing", "codecup", "bagh-chal"])
def test_copies_that_share_a_past_never_disturb_each_other(variant):
    rng, games = random.Random(1), [(Game(variant), [])]
    for _ in range(300):
        game, line = games[-1] if rng.random() < 0.7 else rng.choice(games)
        if line and (game.outcome() or rng.random() < 0.3):
            assert game.undo() == line.pop()
        else:
            line.append(game.play(rng.choice(game.turns())))
        if rng.random() < 0.1:
            games.append((game.copy(), line.copy()))
    for game, line in games:
        replay = Game(variant)
        assert game.history() == [replay.play(turn) for turn in line]
        assert (game, game.fen(), game.outcome()) == (replay, replay.fen(), replay.outcome())


def test_a_long_game_is_freed_on_a_small_stack():
    games = [Game(fen="4b/5/5/5/w4 w", draw_rules=False)]
    for turn in ["a1a2", "e5e4", "a2a1", "e4e5"] * 2000:
        games[0].play(turn)
    usual = threading.stack_size(128 << 10)
    thread = threading.Thread(target=games.clear)
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert not games


@pytest.mark.parametrize("variant", ["huffing", "forward", "codecup", "bagh-chal"])
def test_keys_and_arrays_tell_apart_what_fens_do(variant):
    rng, seen = random.Random(1), set()
    for _ in range(20):
        game = Game(variant)
        while not game.outcome() and len(game.history()) < 20:
            fen = " ".join(game.fen().split()[:3])
            seen.add((fen, game.key(), Game(variant, fen).array().tobytes()))
            game.play(rng.choice(game.turns()))
    assert [len(set(column)) for column in zip(*seen, strict=True)] == [len(seen)] * 3


def test_a_key_is_the_same_in_every_process_and_has_no_counters():
    key = Game(fen="4b/5/5/5/w4 w e5 7 30").key()
    assert key == Game(fen="4b/5/5/5/w4 w e5").key()
    assert key.hex(" ", -9) == "000100000000000000 000000000100000000 001818"


def test_an_array_has_the_counters_and_says_which_man_has_which_bar():
    def planes(game):
        return dict(zip(alquerque.PLANES, game.array().T, strict=True))

    game = Game(fen="4b/5/5/5/w4 w - 7 30")
    for turn in ["a1a2", "e5e4", "a2a1", "e4e5"]:
        game.play(turn)
    assert (set(planes(game)["quiet turns left"]), set(planes(game)["repetitions"])) == ({89}, {1})
    assert set(planes(Game("codecup", "6b/7/7/7/7/7/w6 b - 0 99"))["turns left"]) == {3}
    left, right = (Game("forward", f"4b/5/5/5/w1w1w w a1-b1,c1-{to}1,e1-d1") for to in "bd")
    assert not np.array_equal(left.array(), right.array())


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
    placement = game.play("@c3")
    assert (str(placement), placement.path, placement.placed) == ("c3", ["c3"], "c3")
    assert game.turns()[0].placed is None
    copy = pickle.loads(pickle.dumps(game))
    assert copy.in_hand() == {"white": 19, "black": 0}
    assert copy.rule_set.side_names == {"white": "sheep", "black": "tigers"}
    assert str(copy).endswith("sheep: 19 in hand")
    assert alquerque.RuleSet("pretwa").layout["b4"] == (0, -3)
