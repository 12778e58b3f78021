"""A PettingZoo environment: one game of a `BatchEnv`.

It needs the extra `pettingzoo`: pip install 'alquerque[pettingzoo]'.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from alquerque._native import Game, RuleSet
from alquerque.batch import PLANES, BatchEnv

if TYPE_CHECKING:
    from alquerque._native import _Variant

__all__ = ["PLANES", "AlquerqueEnv", "env"]

_WHITE, _BLACK = "player_0", "player_1"
_OWN = [PLANES.index("own"), PLANES.index("own in hand")]
_ENEMY = [PLANES.index("enemy"), PLANES.index("enemy in hand")]


class AlquerqueEnv(AECEnv[str, Any, Any]):
    """White is player_0 and Black is player_1.

    The actions are those of `BatchEnv`, so the agent stays the same until its turn is whole. The
    winner gets 1 and the loser -1. A game that the rules have not ended after `max_turns` is
    truncated.
    """

    metadata = {  # noqa: RUF012 (PettingZoo declares it as an instance's)
        "name": "alquerque_v1",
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
        self.rule_set, self._fen = RuleSet(variant), fen
        self.render_mode, self.max_turns = render_mode, max_turns
        self.possible_agents = [_WHITE, _BLACK]
        self.reset()
        self.end_turn = self._batch.end_turn
        self.action_spaces = {agent: spaces.Discrete(self.end_turn + 1) for agent in self.agents}
        highest = np.tile(np.array(self._batch.highest, np.int16), (self.end_turn, 1))
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, highest, dtype=np.int16),
                action_mask=spaces.Box(0, 1, (self.end_turn + 1,), np.int8),
            )
            for agent in self.agents
        }

    @property
    def game(self) -> Game:
        """A copy of the game, without the turn that is half entered."""
        return self._batch.game(0)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The option "fen" is where this one game begins. The seed changes nothing."""
        fen = (options or {}).get("fen")
        fen = self._fen if fen is None else fen
        self._batch = BatchEnv(self.rule_set, 1, fen=fen, max_turns=self.max_turns, autoreset=False)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self.agent_selection = self._mover()

    def observe(self, agent: str) -> dict[str, NDArray[np.int16 | np.int8]]:
        """The board as the half-entered turn has left it, and the agent's legal actions."""
        last = self._batch.last
        planes, mask = last.observations[0].copy(), last.action_masks[0].copy()
        if agent != self._mover():
            planes[:, _OWN + _ENEMY] = planes[:, _ENEMY + _OWN]
            planes[:, PLANES.index("is white")] = agent == _WHITE
            mask[:] = 0
        return {"observation": planes, "action_mask": mask}

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError("action None is illegal while the game goes on")
        step = self._batch.step([action])
        self.terminations = dict.fromkeys(self.agents, bool(step.terminated[0]))
        self.truncations = dict.fromkeys(self.agents, bool(step.truncated[0]))
        if reward := float(step.rewards[0]):
            self.rewards = {each: reward if each == agent else -reward for each in self.agents}
            self._accumulate_rewards()
        self.agent_selection = self._mover()
        if self.render_mode == "human" and self.agent_selection != agent:
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game, end="\n\n")
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of alquerque_v0 is played again up to where it stood."""
        vars(self).update(state if "_batch" in state else vars(_replayed(state)))

    def _mover(self) -> str:
        return _WHITE if self._batch.last.white_to_move[0] else _BLACK


def _replayed(state: dict[str, Any]) -> AlquerqueEnv:
    replay = AlquerqueEnv(state["rule_set"], state["_start"].fen(), state["max_turns"])

    def enter(*points: str | None) -> None:
        for point in filter(None, points):
            replay.step(state["_index"][point])

    for turn in state["game"].history():
        mover = replay.agent_selection
        enter(turn.huff, *turn.path)
        if replay.agent_selection == mover:
            replay.step(replay.end_turn)
    enter(state["_huff"], *state["_path"])
    kept = ["agents", "agent_selection", "rewards", "_cumulative_rewards", "render_mode"]
    for name in [*kept, "terminations", "truncations", "infos", "action_spaces"]:
        setattr(replay, name, state[name])
    return replay


env = AlquerqueEnv
"""The name under which PettingZoo's environments are made."""
