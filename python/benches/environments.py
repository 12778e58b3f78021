"""Measures environments under random play, on one core. It needs requirements.txt.

Each step gives the next observations and legal actions, and replaces finished games. Only the
processor time of the steps counts, not that of choosing the actions.
"""

import os
import random
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

import alquerque
from alquerque.env import env

GAMES = 4096
# Enough for games to have ended, and for all their stages to be mixed.
STEPS = 1000

T = TypeVar("T")


class Stopwatch:
    def __init__(self) -> None:
        self.actions, self.seconds = 0, 0.0

    def time(self, actions: int, step: Callable[..., T], *arguments: object) -> T:
        started = time.process_time()
        result = step(*arguments)
        self.seconds += time.process_time() - started
        self.actions += actions
        return result


def choose(masks: Any, rng: np.random.Generator) -> Any:
    return (rng.integers(1, 1 << 16, masks.shape, np.uint16) * masks).argmax(axis=1)


def batch(variant: str, watch: Stopwatch) -> None:
    games, rng = alquerque.BatchEnv(variant, GAMES), np.random.default_rng(1)
    for _ in range(STEPS):
        watch.time(GAMES, games.step, choose(games.last.action_masks, rng))


def petting_zoo(variant: str, watch: Stopwatch) -> None:
    game, rng = env(variant), random.Random(1)

    def step(action: int) -> Any:
        game.step(action)
        if any(game.last(observe=False)[2:4]):
            game.reset()
        return game.observe(game.agent_selection)

    seen = game.observe(game.agent_selection)
    for _ in range(20 * STEPS):
        seen = watch.time(1, step, rng.choice(seen["action_mask"].nonzero()[0]))


def open_spiel(name: str, watch: Stopwatch) -> None:
    import pyspiel
    from open_spiel.python.observation import make_observation

    game, rng = pyspiel.load_game(name), random.Random(1)
    # It fills a NumPy array, which is quicker than observation_tensor().
    observation = make_observation(game)
    states = [game.new_initial_state() for _ in range(64)]

    def step(actions: list[int]) -> list[list[int]]:
        for index, action in enumerate(actions):
            states[index].apply_action(action)
            if states[index].is_terminal():
                states[index] = game.new_initial_state()
            observation.set_from(states[index], states[index].current_player())
        return [state.legal_actions() for state in states]

    legal = [state.legal_actions() for state in states]
    for _ in range(STEPS):
        legal = watch.time(len(states), step, [rng.choice(actions) for actions in legal])


def pgx(name: str, watch: Stopwatch) -> None:
    import jax
    from pgx import make
    from pgx.experimental import auto_reset

    game, rng = make(name), np.random.default_rng(1)
    keys = jax.random.split(jax.random.PRNGKey(1), GAMES)
    states = jax.jit(jax.vmap(game.init))(keys)
    step = jax.jit(jax.vmap(auto_reset(game.step, game.init)))

    def finish(*arguments: object) -> Any:
        return jax.block_until_ready(step(*arguments))

    for count in range(STEPS // 10):
        actions = jax.numpy.asarray(choose(np.asarray(states.legal_action_mask), rng))
        # The first call compiles.
        states = (watch if count else Stopwatch()).time(GAMES, finish, states, actions, keys)


VARIANTS = ["huffing", "forced", "codecup", "sholo-guti", "bagh-chal"]
ENVIRONMENTS = {
    **{f"BatchEnv, {variant}": partial(batch, variant) for variant in VARIANTS},
    "PettingZoo, huffing": partial(petting_zoo, "huffing"),
    "OpenSpiel, checkers": partial(open_spiel, "checkers"),
    "Pgx, connect_four": partial(pgx, "connect_four"),
    "Pgx, othello": partial(pgx, "othello"),
}

if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
print("| Environment | Actions a second | Against the first |\n|---|---|---|")
rates = []
for title, play in ENVIRONMENTS.items():
    play(stopwatch := Stopwatch())
    rates.append(stopwatch.actions / stopwatch.seconds)
    print(f"| {title} | {rates[-1]:,.0f} | {rates[-1] / rates[0]:.3f} |", flush=True)
