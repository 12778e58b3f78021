import pickle
import shutil

import numpy as np
import pytest

import alquerque


@pytest.mark.parametrize("variant", ["forced", "huffing"])
def test_samples_have_the_values_that_a_probe_gives(variant, tables, run):
    samples = alquerque.sample(variant, 300, seed=1, tables=tables)
    games = [samples.game(index) for index in range(len(samples))]
    fens = "\n".join(game.fen() for game in games)
    probed = run(
        "tables", "probe", "--variant", variant, "--dir", tables, "--file", "-", input=fens
    )
    rows = [line.split("\t") for line in probed.splitlines()]
    assert [row[1] for row in rows] == [["draw", "win", "loss"][value] for value in samples.values]
    engine = alquerque.Engine(tables=tables)
    assert all(samples.turns(index) == engine.turn_values(game) for index, game in enumerate(games))
    assert set(samples.values) == {-1, 0, 1}
    assert set(np.abs(samples.boards).sum(axis=1)) == {2, 3, 4}


def test_samples_of_a_hunt_have_their_hands(hunt):
    rules, tables = hunt
    samples, engine = (
        alquerque.sample(rules, 60, men=5, tables=tables),
        alquerque.Engine(tables=tables),
    )
    assert set(np.abs(samples.boards).sum(axis=1) + samples.in_hand.sum(axis=1)) == {5}
    assert samples.in_hand.any() and not samples.in_hand[:, 0].all()
    for index, (white, black) in enumerate(samples.in_hand):
        game = samples.game(index)
        assert game.in_hand() == {"white": white, "black": black}
        assert samples.values[index] == engine.value(game)
        assert samples.turns(index) == engine.turn_values(game)


def test_the_seed_decides_the_samples(tables):
    def boards(count, seed):
        samples = alquerque.sample("forced", count, seed=seed, tables=tables)
        return pickle.loads(pickle.dumps(samples)).boards

    assert np.array_equal(boards(5000, 1)[:100], boards(100, 1))
    assert not np.array_equal(boards(100, 2), boards(100, 1))
    assert boards(0, 1).shape == (0, 25)


def test_samples_may_be_narrowed(tables):
    samples = alquerque.sample("forced", 200, men=4, quiet=True, tables=tables)
    assert set(np.abs(samples.boards).sum(axis=1)) == {4}
    assert not samples.turn_captured.any()


@pytest.mark.parametrize(
    ("variant", "options", "cause"),
    [
        ("forced", {"men": 5}, "tables build"),
        ("forced", {"men": (4, 3)}, "from 4 to 3"),
        ("forced", {"seed": -1}, "seed cannot be -1"),
        ("felli", {}, "no felli tables"),
        ("forward", {}, "has no tables"),
    ],
)
def test_errors_name_their_cause(variant, options, cause, tables):
    with pytest.raises(ValueError, match=cause):
        alquerque.sample(variant, 1, tables=tables, **options)


def test_damaged_tables_give_no_samples(tables, tmp_path):
    path = shutil.copytree(tables, tmp_path / "copy") / "forced-04.values"
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(ValueError, match=r"forced-04\.values"):
        alquerque.sample("forced", 1, tables=path.parent)
    with pytest.warns(UserWarning, match=r"forced-04\.values"):
        assert alquerque.Engine(tables=path.parent).table_men("forced") == 3


@pytest.mark.parametrize("variant", ["huffing", "felli", "bagh-chal"])
def test_self_play_is_read_whole(variant, run, tmp_path):
    path = tmp_path / "games"
    run("train", "play", "--variant", variant, "--games", "10", "--nodes", "50", "--out", path)
    games = alquerque.read_self_play(path)
    assert (games.rule_set.name, len(games.start_fens)) == (variant, 10)
    lengths = [len(games.game(index).history()) for index in range(10)]
    assert lengths == list(np.diff(games.game_offsets))
    hands = [alquerque.Game(variant, fen).in_hand() for fen in games.start_fens]
    first_rows = games.in_hand[games.game_offsets[:-1]]
    assert first_rows.tolist() == [[hand["white"], hand["black"]] for hand in hands]
    is_placing = games.white_to_move & (games.in_hand[:, 0] > 0)
    assert is_placing.any() == games.rule_set.has_hands
    assert np.array_equal(games.turn_from[is_placing], games.turn_to[is_placing])
    is_known = np.isinf(games.scores)
    assert is_known.any()
    assert np.array_equal(np.sign(games.scores[is_known]), games.results[is_known])

    path.write_bytes(path.read_bytes()[:-3])
    with pytest.warns(UserWarning, match="cut short after 9 games"):
        alquerque.read_self_play(path)
    with pytest.raises(ValueError, match="not a file of self-play games"):
        alquerque.read_self_play(__file__)


def test_samples_have_their_values_under_the_limits(run, tmp_path):
    rules = tmp_path / "hurried.toml"
    rules.write_text('name = "hurried"\nbase = "forced"\nquiet_limit = 2\n')
    run("tables", "build", "--variant", rules, "--men", "3", "--dir", tmp_path)
    samples = alquerque.sample(rules, 60, seed=1, tables=tmp_path)
    engine = alquerque.Engine(tables=tmp_path)
    scores = [engine.exact_score(samples.game(index)) for index in range(len(samples))]
    assert samples.settled.all()
    assert list(samples.values) == [score.value for score in scores]
    assert "cursed-win" in {score.word for score in scores}
