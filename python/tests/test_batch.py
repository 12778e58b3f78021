import _thread
import pickle
import random
import signal
import sys
import threading

import numpy as np
import pytest

import alquerque
from alquerque import PLANES, BatchEnv, Engine, Game
from alquerque.env import env


def enter(batch, *points):
    """The same actions in every game."""
    names = [*batch.rule_set.points, "end"]
    for point in points:
        batch.step([names.index(point)] * len(batch))
    return batch.last


def random_actions(batch, rng):
    return [rng.choice(np.flatnonzero(mask)) for mask in batch.last.action_masks]


def same(one, other):
    return all(np.array_equal(a, b) for a, b in zip(one, other, strict=True))


class ByText:
    """The same actions, entered into a Game by the names of their points."""

    def __init__(self, variant):
        self.game, self.huff, self.path = Game(variant), None, []

    def legal(self):
        huffs, points, may_end = self.game.continuations(self.path, self.huff)
        return sorted(huffs + points) + ["end"] * may_end

    def enter(self, name):
        if name in self.game.continuations(self.path, self.huff)[0]:
            self.huff = name
        elif name != "end":
            self.path.append(name)
        if name == "end" or self.legal() == ["end"]:
            self.game.play((f"x{self.huff}" if self.huff else "") + "".join(self.path))
            self.huff, self.path = None, []


@pytest.mark.parametrize("variant", alquerque.variants())
def test_both_environments_agree_with_a_game(variant):
    rng, batch = random.Random(1), BatchEnv(variant, 2, max_turns=45)
    singles = [env(variant, max_turns=45) for _ in range(2)]
    texts = [ByText(variant) for _ in range(2)]
    names, ended = np.array([*batch.rule_set.points, "end"]), 0
    while ended < 3:
        before = batch.last
        actions = random_actions(batch, rng)
        step = batch.step(actions)
        finals = iter(step.final_observations)
        for index, (single, text) in enumerate(zip(singles, texts, strict=True)):
            agent = single.agent_selection
            seen = single.observe(agent)
            assert single.observation_space(agent).contains(seen)
            assert same(seen.values(), [before.observations[index], before.action_masks[index]])
            assert list(names[seen["action_mask"] == 1]) == text.legal()
            assert before.white_to_move[index] == (text.game.side_to_move == "white")
            if not text.huff and not text.path:
                assert np.array_equal(seen["observation"], text.game.array())

            single.step(actions[index])
            text.enter(names[actions[index]])
            ends = (step.rewards[index], step.terminated[index], step.truncated[index])
            assert ends == (single.rewards[agent], *single.last(observe=False)[2:4])
            assert step.terminated[index] == bool(text.game.outcome())
            if any(ends):
                assert single.game == text.game
                assert np.array_equal(next(finals), text.game.array())
                single.reset()
                texts[index], ended = ByText(variant), ended + 1
        assert next(finals, None) is None
    assert [batch.game(0), batch.game(-1)] == [text.game for text in texts]


def test_a_finished_game_is_replaced_by_the_next_start():
    fens = ["5/5/5/b4/w4 w - 0 1", "4b/5/5/b4/w4 w - 0 1", "5/5/b4/w4/5 b - 0 1"]
    batch = BatchEnv("forced", 2, fen=fens)
    first = batch.last
    step = enter(batch, "a1", "a3")
    assert (step.rewards.tolist(), step.terminated.tolist()) == ([1, 0], [True, False])
    assert (batch.game(0).fen(), step.white_to_move[0]) == (fens[2], False)
    assert same(batch.reset(), first)


def test_without_autoreset_a_finished_game_waits():
    batch = BatchEnv("forced", 2, fen=["5/5/5/b4/w4 w", "4b/5/5/b4/w4 w"], autoreset=False)
    step = enter(batch, "a1", "a3", "e5")
    assert (step.rewards.tolist(), step.terminated.tolist()) == ([0, 0], [True, False])
    assert step.action_masks.any(axis=1).tolist() == [False, True]
    assert step.final_observations.shape == (0, 25, len(PLANES))
    assert batch.game(0).outcome().winner == "white"


def test_a_third_repetition_draws():
    batch = BatchEnv("forced", 1, fen="4b/5/5/5/w4 w")
    step = enter(batch, *["a1", "a2", "e5", "e4", "a2", "a1", "e4", "e5"] * 2)
    assert (step.rewards[0], step.terminated[0]) == (0, True)
    assert step.final_observations[0, 0, PLANES.index("repetitions")] == 2


@pytest.mark.parametrize(
    ("variant", "keys", "endings"),
    [
        ("huffing", "quiet_limit = 9", {"repetition", "no progress", "no men"}),
        ("optional", "quiet_limit = 0", {"repetition", "no men"}),
        ("optional", "repetition = false\nmove_limit = 9", {"move limit", "no men"}),
    ],
)
def test_games_on_a_small_board_end_just_when_a_game_does(variant, keys, endings):
    board = "lines = ['a1 b1 c1 d1 e1', 'a1 a2 a3', 'e1 e2']\nstart = 'w/1b/w3b w'"
    rules = alquerque.RuleSet.from_toml(f"name = 'small'\nbase = '{variant}'\n{keys}\n{board}")
    rng, batch, text, seen = random.Random(1), BatchEnv(rules, 1), ByText(rules), set()
    for _ in range(2000):
        [action] = random_actions(batch, rng)
        step = batch.step([action])
        text.enter([*rules.points, "end"][action])
        outcome = text.game.outcome()
        assert step.terminated[0] == bool(outcome)
        if outcome:
            seen.add(outcome.ending)
            text = ByText(rules)
        if not text.huff and not text.path:
            assert np.array_equal(step.observations[0], text.game.array())
    assert seen >= endings


def test_a_man_that_has_jumped_does_not_look_like_one_that_is_chosen():
    jumped = enter(BatchEnv("optional", 1, fen="5/5/1b3/b4/w4 w"), "a1", "a3").observations
    chosen = enter(BatchEnv("optional", 1, fen="5/5/wb3/5/5 w"), "a3").observations
    assert set(np.nonzero(jumped - chosen)[2]) == {PLANES.index("has jumped")}


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        (
            [11, 12, 11],
            r"in game 1, action 12 is illegal \(there is no man on c3\).*\[6, 11, 16, 17\]",
        ),
        ([11, 11, 25], "in game 2.*the turn cannot end here"),
        ([11, 11, 26], "from 0 to 25"),
        ([11, 11, -1], "action -1"),
        ([11, 11], r"shape \(3,\), not \(2,\)"),
        ([[11, 11, 11]], "shape"),
        ([11, 11, 11.5], "whole numbers"),
    ],
)
def test_bad_actions_step_no_game(actions, cause):
    batch = BatchEnv("forced", 3)
    with pytest.raises(ValueError, match=cause):
        batch.step(actions)
    good = np.full(6, 11, ">u2")[::2]
    assert same(batch.step(good), enter(BatchEnv("forced", 3), "c2"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"count": 0}, "count cannot be 0"),
        ({"count": 1, "max_turns": 0}, "max_turns cannot be 0"),
        ({"count": 1, "fen": []}, "no position"),
        ({"count": 1, "fen": ["startpos", "5/5/5/5/w4 b"]}, "the game is over.*at 5/5/5/5/w4"),
        ({"count": 1, "fen": "5/5 w"}, "ranks"),
    ],
)
def test_errors_name_their_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        BatchEnv("forced", **options)


def test_a_pickle_goes_on_in_the_same_way():
    rng, batch = random.Random(1), BatchEnv("huffing", 5, fen=["startpos", "4b/5/5/5/w4 b"])
    for _ in range(60):
        batch.step(random_actions(batch, rng))
    twin = pickle.loads(pickle.dumps(batch))
    for _ in range(200):
        actions = random_actions(batch, rng)
        assert same(batch.step(actions), twin.step(actions))


def test_other_threads_run_during_a_step():
    batch = BatchEnv("forced", 500, fen="4b/5/5/5/w4 w")
    shuffle = [np.full(500, point, np.int64).tobytes() for point in (0, 1, 24, 23, 1, 0, 23, 24)]
    may_run, usual = threading.Event(), sys.getswitchinterval()
    other = threading.Thread(target=may_run.wait)
    # Now no thread is interrupted. NumPy lets others run too, so the native step is called.
    sys.setswitchinterval(1000)
    try:
        other.start()
        may_run.set()
        for actions in shuffle * 200:
            batch._batch.step(actions)
            if not other.is_alive():
                break
        assert not other.is_alive()
    finally:
        sys.setswitchinterval(usual)


def test_after_ctrl_c_the_last_step_shows_the_games_as_they_stand():
    batch = BatchEnv("forced", 2000)
    # A shell's background job starts with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for _ in range(4):
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.02, _thread.interrupt_main).start()
            while True:
                batch.step(batch.last.action_masks.argmax(axis=1))
        batch.step(batch.last.action_masks.argmax(axis=1))


@pytest.mark.parametrize("variant", ["forced", "huffing"])
def test_values_are_those_of_the_best_way_to_go_on(variant, tables):
    rng, engine = random.Random(1), Engine(tables=tables)
    samples = alquerque.sample(variant, 12, men=4, seed=1, tables=tables)
    batch = BatchEnv(variant, 6, fen=[samples.game(index).fen() for index in range(12)])
    seen, values = set(), batch.values(engine)
    for _ in range(25):
        before, choices = batch.last, batch.action_values(engine)
        assert np.array_equal(~np.isnan(choices), before.action_masks)
        assert np.array_equal(np.nanmax(choices, axis=1), values)
        actions = random_actions(batch, rng)
        step, values = batch.step(actions), batch.values(engine)
        after = np.where(step.white_to_move == before.white_to_move, values, -values)
        expected = np.where(step.terminated, step.rewards, after)
        assert np.array_equal(choices[range(6), actions], expected)
        seen.update(values)
    assert seen == {-1, 0, 1}


def test_a_hunt_has_values_while_men_are_placed(hunt):
    rules, tables = hunt
    engine, batch = Engine(tables=tables), BatchEnv(rules, 1)
    by_turn = {turn.placed: value for turn, value in engine.turn_values(Game(rules)).items()}
    expected = [by_turn.get(point, np.nan) for point in [*batch.rule_set.points, "end"]]
    assert np.array_equal(batch.action_values(engine)[0], expected, equal_nan=True)
    assert batch.values(engine)[0] == max(by_turn.values())


def test_values_hold_under_the_limits_and_are_nan_where_unknown(tables):
    fens = ["5/w4/1b3/w4/5 w - 70 60", "5/w4/1b3/w4/5 w - 71 60", "startpos"]
    values = BatchEnv("forced", 3, fen=fens).values(Engine(tables=tables))
    assert np.array_equal(values, [1, 0, np.nan], equal_nan=True)


def test_values_hold_under_the_history(tables):
    engine, batch = Engine(tables=tables), BatchEnv("forced", 1, fen="4b/5/5/5/ww3 w")
    enter(batch, *(["a1", "a2", "e5", "e4", "a2", "a1", "e4", "e5"] * 2)[:-1])
    e5 = batch.rule_set.points.index("e5")
    assert batch.action_values(engine)[0, e5] == batch.values(engine)[0] == 0
    assert engine.value(Game("forced", batch.game(0).fen())) == -1
