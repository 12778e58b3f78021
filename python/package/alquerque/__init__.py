"""Rules, engine and exact values for Alquerque and its relatives."""

from alquerque import pgn
from alquerque._native import VERSION as __version__
from alquerque._native import (
    Engine,
    Game,
    Line,
    Outcome,
    RuleSet,
    Score,
    SearchResult,
    Turn,
    variants,
)
from alquerque.batch import PLANES, BatchEnv, Step
from alquerque.data import Samples, SelfPlay, read_self_play, sample

__all__ = [
    "PLANES",
    "BatchEnv",
    "Engine",
    "Game",
    "Line",
    "Outcome",
    "RuleSet",
    "Samples",
    "Score",
    "SearchResult",
    "SelfPlay",
    "Step",
    "Turn",
    "__version__",
    "pgn",
    "read_self_play",
    "sample",
    "variants",
]
