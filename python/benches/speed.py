"""Measures random play and sampling: speed.py VARIANT FOLDER, with 10-man tables in the folder."""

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

for quiet in (False, True):
    started = time.process_time()
    samples = alquerque.sample(variant, 1_000_000, men=10, quiet=quiet, tables=tables)
    seconds = time.process_time() - started
    print(f"{len(samples):,} positions ({quiet=}) in {seconds:.1f} s of processor time")
