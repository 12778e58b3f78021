import copy

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from alquerque.env import PLANES, env


def enter(environment, *points):
    for point in points:
        environment.step(environment.rule_set.points.index(point))


@pytest.mark.filterwarnings("ignore:Observation")
@pytest.mark.parametrize(
    "variant", ["huffing", "forced", "forward", "codecup", "sholo-guti", "bagh-chal", "pretwa"]
)
def test_pettingzoo_accepts_it(variant):
    api_test(env(variant), num_cycles=500)
    seed_test(lambda: env(variant), num_cycles=100)


def test_a_huff_and_a_chain_are_entered_point_by_point():
    environment = env(fen="4b/5/1b3/b4/w3b w e1")
    enter(environment, "e1", "a1", "a3")
    seen = environment.observe("player_0")
    points = np.array([*environment.rule_set.points, "end"])
    assert list(points[seen["action_mask"] == 1]) == ["c3", "end"]
    assert list(points[:-1][seen["observation"][:, PLANES.index("enemy")] == 1]) == ["b3", "e5"]
    environment.step(environment.end_turn)
    assert [str(turn) for turn in environment.game.history()] == ["xe1,a1xa3"]
    assert environment.agent_selection == "player_1"


def test_a_game_ends_in_rewards_or_is_truncated():
    won = env("forced", fen="5/5/5/b4/w4 w")
    with pytest.raises(ValueError, match="illegal"):
        enter(won, "e5")
    enter(won, "a1", "a3")
    assert won.rewards == {"player_0": 1, "player_1": -1}
    assert won.last()[1:3] == (-1, True)
    cut = env(max_turns=1)
    enter(cut, "c2", "c3")
    assert cut.last()[1:4] == (0, False, True)


def test_a_reset_may_name_the_position_of_one_game():
    environment = env("forced")
    start = environment.game.fen()
    environment.reset(options={"fen": "5/5/b4/w4/5 b"})
    assert environment.agent_selection == "player_1"
    enter(environment, "a3", "a1")
    assert environment.rewards == {"player_0": -1, "player_1": 1}
    with pytest.raises(ValueError, match="the game is over"):
        environment.reset(options={"fen": "5/5/5/5/w4 b"})
    environment.reset()
    assert environment.game.fen() == start


def test_a_man_is_placed_by_one_action_and_the_hands_are_seen():
    environment = env("bagh-chal")
    enter(environment, "c3")
    assert environment.agent_selection == "player_1"
    hands = [PLANES.index("own in hand"), PLANES.index("enemy in hand")]
    assert list(environment.observe("player_0")["observation"][0, hands]) == [19, 0]
    assert list(environment.observe("player_1")["observation"][0, hands]) == [0, 19]


def test_a_jump_runs_across_the_ends_of_a_closed_line():
    environment = env("pretwa", fen="b1b2w/6/6/1 w")
    enter(environment, "f4", "b4")
    enemy = environment.observe("player_0")["observation"][:, PLANES.index("enemy")]
    assert list(np.array(environment.rule_set.points)[enemy == 1]) == ["c4"]


def test_the_planes_of_version_0_come_first_and_each_agent_has_its_view():
    first = ("own", "enemy", "marked", "moving", "barred man", "barred target", "is white")
    assert PLANES[:7] == first
    environment = env("forward", fen="4b/5/5/5/w4 w")
    enter(environment, "a1", "b1", "e5")
    points = np.array(environment.rule_set.points)

    def seen(agent):
        view = environment.observe(agent)
        planes = [list(points[plane == 1]) for plane in view["observation"].T]
        return planes[:6], len(planes[6]), view["action_mask"].sum()

    assert seen("player_1") == ([["e5"], ["b1"], [], ["e5"], ["b1"], ["a1"]], 0, 3)
    assert seen("player_0") == ([["b1"], ["e5"], [], ["e5"], ["b1"], ["a1"]], 25, 0)


def test_a_copy_goes_on_from_mid_turn_by_itself():
    environment = env()
    enter(environment, "c2")
    twin = copy.deepcopy(environment)
    enter(twin, "c3")
    assert (len(twin.game.history()), len(environment.game.history())) == (1, 0)
