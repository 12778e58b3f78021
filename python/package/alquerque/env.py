"""A PettingZoo environment, in which a turn is entered point by point.

It needs the extra `pettingzoo`: pip install 'alquerque[pettingzoo]'.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from alquerque._native import Game

if TYPE_CHECKING:
    from alquerque._native import _Variant

_Observation = dict[str, NDArray[np.int8]]
_AGENTS = {"white": "player_0", "black": "player_1"}

PLANES = ("own", "enemy", "marked", "moving", "barred man", "barred target", "is white")
"""The columns of an observation, which has a row for each point."""
HAND_PLANES = ("own in hand", "enemy in hand")
"""Two more, if the rule set has men in hand. They hold that number in every row, up to 127."""
_MOST_IN_HAND = 127


def _unfinished_game(variant: _Variant, fen: str | None) -> Game:
    game = Game(variant, fen)
    if outcome := game.outcome():
        raise ValueError(f"the game is over ({outcome})")
    return game


def _jumps(lines: list[list[str]]) -> dict[tuple[str, str], str]:
    """The point that each jump passes over, by its ends."""
    between = {}
    for line in lines:
        run = line + line[1:2] if line[0] == line[-1] else line
        for one, over, other in zip(run, run[1:], run[2:], strict=False):
            between[one, other] = between[other, one] = over
    return between


class AlquerqueEnv(AECEnv[str, Any, Any]):
    """White is player_0 and Black is player_1.

    An action is the index of a point in `rule_set.points`: an enemy man to huff, then the man to
    move, then each point that it lands on; or the one point on which to place a man. The agent
    stays the same until its turn is whole. One more action, `end_turn`, stops a chain that may go
    on. The winner gets 1 and the loser -1. A game that the rules have not ended after `max_turns`
    is truncated.
    """

    metadata = {  # noqa: RUF012 (PettingZoo declares it as an instance's)
        "name": "alquerque_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        variant: _Variant = "huffing",
        fen: str | None = None,
        max_turns: int = 5000,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f"render_mode is ansi, human or None, not {render_mode!r}")
        if max_turns < 1:
            raise ValueError(f"max_turns cannot be {max_turns}")
        self._start = _unfinished_game(variant, fen)
        self.render_mode, self.max_turns = render_mode, max_turns
        self.rule_set = self._start.rule_set
        self._points = self.rule_set.points
        self._index = {point: index for index, point in enumerate(self._points)}
        self.end_turn = len(self._points)
        self._between = _jumps(self.rule_set.lines)
        highest = [1] * len(PLANES) + [_MOST_IN_HAND] * len(HAND_PLANES) * self.rule_set.has_hands
        self._highest = np.tile(np.array(highest, np.int8), (len(self._points), 1))
        self.possible_agents = list(_AGENTS.values())
        self.action_spaces = {
            agent: spaces.Discrete(self.end_turn + 1) for agent in _AGENTS.values()
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, self._highest, dtype=np.int8),
                action_mask=spaces.Box(0, 1, (self.end_turn + 1,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.reset()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The option "fen" is where this one game begins. The seed changes nothing."""
        fen = (options or {}).get("fen")
        self.game = self._start.copy() if fen is None else _unfinished_game(self.rule_set, fen)
        self._turns_played = 0
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._begin_turn()

    def observe(self, agent: str) -> _Observation:
        """The board as the half-entered turn has left it, and the agent's legal actions."""
        planes = np.zeros_like(self._highest)
        bars = [bar for bar in self.game.bars() if bar[0] in self._men]
        own = [point for point, side in self._men.items() if _AGENTS[side] == agent]
        columns = (
            own,
            self._men.keys() - own,
            [] if self._huff or self._path else self.game.marked(),
            self._path[-1:],
            [man for man, _ in bars],
            [target for _, target in bars],
            self._points if agent == _AGENTS["white"] else [],
        )
        for plane, points in enumerate(columns):
            planes[[self._index[point] for point in points], plane] = 1
        if self.rule_set.has_hands:
            for side, men in self.game.in_hand().items():
                planes[:, len(PLANES) + (_AGENTS[side] != agent)] = min(men, _MOST_IN_HAND)
        mask = np.zeros(self.end_turn + 1, np.int8)
        if agent == _AGENTS[self.game.side_to_move]:
            mask[self._legal_actions()] = 1
        return {"observation": planes, "action_mask": mask}

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None or action not in self._legal_actions():
            raise ValueError(f"action {action} is illegal: choose from {self._legal_actions()}")
        if action != self.end_turn:
            self._enter(self._points[action])
        if action == self.end_turn or self._legal_actions() == [self.end_turn]:
            self._finish_turn()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game, end="\n\n")
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _legal_actions(self) -> list[int]:
        if self._turns_played >= self.max_turns:
            return []
        huffs, points, may_end = self.game.continuations(self._path, self._huff)
        return [self._index[point] for point in huffs + points] + [self.end_turn] * may_end

    def _begin_turn(self) -> None:
        self._huff: str | None = None
        self._path: list[str] = []
        self._men = self.game.men()
        self.agent_selection = _AGENTS[self.game.side_to_move]

    def _enter(self, point: str) -> None:
        if self._men.get(point, self.game.side_to_move) != self.game.side_to_move:
            self._huff = point
            del self._men[point]
            return
        if self._path:
            self._men[point] = self._men.pop(self._path[-1])
            if jumped := self._between.get((self._path[-1], point)):
                del self._men[jumped]
        self._path.append(point)

    def _finish_turn(self) -> None:
        self.game.play((f"x{self._huff}" if self._huff else "") + "".join(self._path))
        self._turns_played += 1
        if outcome := self.game.outcome():
            self.terminations = dict.fromkeys(self.agents, True)
            if outcome.winner:
                winner = _AGENTS[outcome.winner]
                self.rewards = {agent: 1.0 if agent == winner else -1.0 for agent in self.agents}
                self._accumulate_rewards()
        elif self._turns_played >= self.max_turns:
            self.truncations = dict.fromkeys(self.agents, True)
        self._begin_turn()
        if self.render_mode == "human":
            self.render()


env = AlquerqueEnv
"""The name under which PettingZoo's environments are made."""
