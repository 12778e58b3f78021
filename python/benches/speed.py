"""Measures random play, copying and sampling: speed.py VARIANT FOLDER, with 10-man tables there."""

import random
import sys
import time

import alquerque

variant, tables = sys.argv[1:]

rng, played, started = random.Random(1), 0, time.process_time()
while played < 1_000_000:
    game = alquerque.Game(variant)
    while not game.outcome():
        game.play(rng.choice(game.turns()))
        played += 1
print(f"{played / (time.process_time() - started):,.0f} random turns a second")

for length in (4, 40_000):
    game = alquerque.Game(fen="4b/5/5/5/w4 w", draw_rules=False)
    for text in ["a1a2", "e5e4", "a2a1", "e4e5"] * (length // 4):
        game.play(text)
    turn, started = game.turns()[0], time.process_time()
    for _ in range(1_000_000):
        game.copy().play(turn)
    print(f"{time.process_time() - started:.2f} µs to copy a game of {length:,} turns and play one")

for quiet in (False, True):
    started = time.process_time()
    samples = alquerque.sample(variant, 1_000_000, men=10, quiet=quiet, tables=tables)
    seconds = time.process_time() - started
    print(f"{len(samples):,} positions ({quiet=}) in {seconds:.1f} s of processor time")
