"""An environment that steps many games in one call."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from alquerque import _native
from alquerque._native import Engine, Game, RuleSet

# NumPy is imported when first needed, so that the command starts quickly.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from alquerque._native import _Variant

PLANES = tuple(_native.PLANES)
"""The columns of an observation, which has a row for each point."""


class Step(NamedTuple):
    """The games as they stand, and what the last actions led to. No later step changes it."""

    observations: NDArray[np.int16]
    """For each game, point and plane, as the side to move sees it."""
    action_masks: NDArray[np.int8]
    """For each game and action: 1 if it is legal."""
    white_to_move: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    """For the side that acted: 1 if it has just won, and -1 if it has just lost."""
    terminated: NDArray[np.bool_]
    """Whether the rules ended the game."""
    truncated: NDArray[np.bool_]
    """Whether `max_turns` did."""
    final_observations: NDArray[np.int16]
    """The last observation of each game that a new one has just replaced, in their order."""


class BatchEnv:
    """`count` games, each of which takes one action in a step.

    An action is the index of a point in `rule_set.points`: an enemy man to huff, then the man to
    move, then each point that it lands on; or the one point on which to place a man. One more
    action, `end_turn`, stops a chain that may go on.

    `fen` is where games begin. Given several, new games take them one after another. A game that
    ends is replaced in the same step. Without `autoreset` it stays, and ignores its actions.
    """

    def __init__(
        self,
        variant: _Variant,
        count: int,
        *,
        fen: str | Iterable[str] | None = None,
        max_turns: int = 5000,
        autoreset: bool = True,
    ) -> None:
        self.rule_set = RuleSet(variant)
        self.end_turn = len(self.rule_set.points)
        fens = ["startpos"] if fen is None else [fen] if isinstance(fen, str) else list(fen)
        self._batch = _native.Batch(self.rule_set, fens, count, max_turns, autoreset)
        self.highest = tuple(self._batch.highest())
        """The most that each plane can hold."""
        self.reset()

    def __len__(self) -> int:
        return len(self._latest[0]["rewards"])

    def __repr__(self) -> str:
        return f"<BatchEnv of {self.rule_set}: {len(self)} games>"

    @property
    def last(self) -> Step:
        """What the latest `reset` or `step` gave."""
        return Step(**self._latest[0])

    def reset(self) -> Step:
        """Begins every game again, as at first."""
        self._latest = [self._batch.reset()]
        return self.last

    def step(self, actions: ArrayLike) -> Step:
        """Takes an action in each game. If any is illegal, it raises and takes none."""
        import numpy as np

        given = np.asarray(actions)
        if given.shape != (len(self),):
            raise ValueError(f"the actions need the shape ({len(self)},), not {given.shape}")
        if given.dtype.kind not in "iu":
            raise ValueError(f"actions are whole numbers, not {given.dtype}")
        # After a plain call, Ctrl-C would be raised before the result is kept.
        self._latest[:] = map(self._batch.step, [given.astype(np.int64, copy=False).tobytes()])
        return self.last

    def values(self, engine: Engine) -> NDArray[np.float32]:
        """Each game's exact value for the side to move, 1, 0 or -1; NaN where it is not known.

        It holds under the game's limits and history, and for the turn as far as it is entered.
        """
        return self._batch.values(engine)

    def action_values(self, engine: Engine) -> NDArray[np.float32]:
        """The same after each action, for the side that takes it; NaN for an illegal one too."""
        return self._batch.action_values(engine)

    def game(self, index: int) -> Game:
        """A copy of one game, without the turn that is half entered."""
        return self._batch.game(index)
