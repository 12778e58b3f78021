"""Game records: trees of turns with tags, comments and marks.

A game without a Variant tag is read under `variant`, or else under the first built-in rule set
that allows its turns. What cannot be placed, or contradicts the board, is a UserWarning.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING

from alquerque._native import Node, Reader, Record

if TYPE_CHECKING:
    from alquerque._native import _Variant

__all__ = ["Node", "Record", "parse", "read"]


def read(
    file: str | os.PathLike[str] | IO[str] | IO[bytes], variant: _Variant = "huffing"
) -> Iterator[Record]:
    """Every game of a file, given by its path or already open.

    One that cannot be read is left out with a UserWarning, unless none can be.
    """
    if isinstance(file, str | os.PathLike):
        with open(file, "rb") as opened:
            return _readable(Reader(opened.read(), variant, f"{os.fspath(file)}: "))
    return _readable(Reader(file.read(), variant, ""))


def _readable(reader: Reader) -> Iterator[Record]:
    refusals: list[ValueError] = []
    has_read_one = False
    while True:
        try:
            record = next(reader, None)
        except ValueError as refusal:
            refusals.append(refusal)
            continue
        has_read_one |= record is not None
        if refusals and not has_read_one:
            raise refusals[0]
        for cause in refusals:
            warnings.warn(f"{cause}; the game is left out", stacklevel=2)
        refusals.clear()
        if record is None:
            return
        yield record


def parse(text: str, variant: _Variant = "huffing") -> Record:
    """The one game of a text."""
    records = list(Reader(text, variant, ""))
    if len(records) != 1:
        raise ValueError(f"the text holds {len(records)} games, not one")
    return records[0]
