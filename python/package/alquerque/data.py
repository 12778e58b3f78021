"""Labelled positions as NumPy arrays: from the endgame tables, and from self-play.

A point is its index in `rule_set.points`, and -1 is no point. A set of points is a 64-bit mask of
those indices. A value is 1 for a win, 0 for a draw and -1 for a loss.
"""

from __future__ import annotations

import os
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from alquerque import _native
from alquerque._native import Game, RuleSet, Turn

# NumPy is imported when first needed, so that the command starts quickly.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from alquerque._native import _Variant


@dataclass(frozen=True, eq=False, repr=False)
class _Positions:
    rule_set: RuleSet
    boards: NDArray[np.int8]
    """For each position and point: 1 for a white man, -1 for a black one, or 0."""
    white_to_move: NDArray[np.bool_]
    in_hand: NDArray[np.uint8]
    """For each position: the men that White has yet to place, and Black."""
    turn_from: NDArray[np.int8]
    """The same as `turn_to` for a placement."""
    turn_to: NDArray[np.int8]
    turn_captured: NDArray[np.uint64]

    def __len__(self) -> int:
        """The number of positions."""
        return len(self.boards)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.rule_set}: {len(self)} positions>"

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of 0.2.0 has no men in hand."""
        import numpy as np

        vars(self).update({"in_hand": np.zeros((len(state["boards"]), 2), np.uint8)} | state)

    def _turn(self, game: Game, index: int, huff: int = -1) -> Turn:
        points = self.rule_set.points
        ends = [points[end] for end in (self.turn_from[index], self.turn_to[index]) if end >= 0]
        mask = int(self.turn_captured[index])
        captured = {point for bit, point in enumerate(points) if mask >> bit & 1}
        wanted = (ends, captured, points[huff] if huff >= 0 else None)
        return next(
            turn
            for turn in game.turns()
            if (turn.path[:1] + turn.path[-1:], set(turn.captured), turn.huff) == wanted
        )


@dataclass(frozen=True, eq=False, repr=False)
class Samples(_Positions):
    """Positions with exact values. The arrays `turn_*` hold every turn of every position."""

    values: NDArray[np.int8]
    """For the side to move."""
    settled: NDArray[np.bool_]
    """If not, a limit of the rule set may yet turn a win or a loss here into a draw."""
    turn_offsets: NDArray[np.int64]
    """The turns of position i are those from turn_offsets[i] up to turn_offsets[i + 1]."""
    turn_values: NDArray[np.int8]
    """For the side that plays the turn."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The values of 0.2.0 took no account of the limits."""
        import numpy as np

        super().__setstate__({"settled": np.zeros(len(state["boards"]), np.bool_)} | state)

    def game(self, index: int) -> Game:
        """One position as a game."""
        men = dict(zip(self.rule_set.points, self.boards[index], strict=True))
        ranks = sorted({point[1] for point in men}, reverse=True)
        rows = ("".join("1wb"[men[point]] for point in men if point[1] == rank) for rank in ranks)
        (white, black), side = self.in_hand[index], "w" if self.white_to_move[index] else "b"
        return Game(self.rule_set, f"{'/'.join(rows)}[{white}w{black}b] {side}")

    def turns(self, index: int) -> dict[Turn, int]:
        """The value of each turn of one position."""
        game, index = self.game(index), range(len(self))[index]
        turns = range(self.turn_offsets[index], self.turn_offsets[index + 1])
        return {self._turn(game, turn): int(self.turn_values[turn]) for turn in turns}


@dataclass(frozen=True, eq=False, repr=False)
class SelfPlay(_Positions):
    """Games, a row for each position. The arrays `turn_*` hold the turn that was played in it."""

    turn_huff: NDArray[np.int8]
    marked: NDArray[np.uint64]
    """The men that may be huffed."""
    scores: NDArray[np.float32]
    """The search's, for the side to move: a man is about 100, and a known result is infinite.
    NaN where a lone turn was played without a search."""
    values: NDArray[np.float32]
    """The exact value for the side to move; NaN unless `train play --dir` had it."""
    results: NDArray[np.int8]
    """How the game ended for the side to move."""
    interrupted: NDArray[np.bool_]
    """Whether the turn was a random one or the game was cut off after it, so that the result
    says nothing of this position or of earlier ones."""
    game_offsets: NDArray[np.int64]
    """The rows of game i are those from game_offsets[i] up to game_offsets[i + 1]."""
    start_fens: list[str]
    """For each game."""

    def game(self, index: int) -> Game:
        """One game, played to its last turn. Self-play stops once the result is known."""
        index = range(len(self.start_fens))[index]
        game = Game(self.rule_set, self.start_fens[index])
        for row in range(self.game_offsets[index], self.game_offsets[index + 1]):
            game.play(self._turn(game, row, self.turn_huff[row]))
        return game


def sample(
    variant: _Variant,
    count: int,
    *,
    seed: int = 0,
    men: int | tuple[int, int] | None = None,
    quiet: bool = False,
    tables: str | os.PathLike[str] | None = None,
) -> Samples:
    """Draws positions at random from the tables, each with its value and those of its turns.

    `men` is the number on the board and in hand, or the least and the most; by default all that
    the tables have. Each number is as likely, and so is each unfinished position with that many;
    in a hunt, each way to share them between the sides, the board and the hands.
    `quiet` leaves out those with a capture on offer. `tables` is the folder, by default the one
    that `alquerque-engine tables build` uses. A larger `count` only adds positions at the end.
    """
    rule_set = RuleSet(variant)
    bounds = men if men is None or isinstance(men, tuple | list) else (men, men)
    columns = _native.sample_positions(rule_set, count, seed, bounds, quiet, tables)
    return Samples(rule_set, **columns)


def read_self_play(path: str | os.PathLike[str]) -> SelfPlay:
    """Reads a file that `alquerque-engine train play` wrote."""
    rule_set, columns, start_fens, is_cut_short = _native.read_self_play(path)
    if is_cut_short:
        warnings.warn(f"{os.fspath(path)} is cut short after {len(start_fens)} games", stacklevel=2)
    return SelfPlay(rule_set, start_fens=start_fens, **columns)
