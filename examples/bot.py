"""A UGI engine that takes as many men as it can, and otherwise plays at random."""

import random
import sys

import alquerque

variant = "huffing"
game = alquerque.Game(variant)
for line in sys.stdin:
    match line.split():
        case ["ugi"]:
            choices = " ".join(f"var {name}" for name in alquerque.variants())
            print(f"id name greedy\noption name Variant type combo default huffing {choices}")
            print("ugiok", flush=True)
        case ["setoption", "name", "Variant", "value", name]:
            variant = name
        case ["isready"]:
            print("readyok", flush=True)
        case ["position", *words]:
            start, _, turns = " ".join(words).partition(" moves")
            game = alquerque.Game(variant, fen=start.removeprefix("fen "))
            for text in turns.split():
                game.play(text)
        case ["go", *_]:
            best = max(game.turns(), key=lambda turn: (len(turn.captured), random.random()))
            print("bestmove", best.ugi(), flush=True)
        case ["quit"]:
            break
