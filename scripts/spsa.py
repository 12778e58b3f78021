"""Tunes the search's parameters by SPSA: short matches between two opposite changes to them.

    python3 scripts/spsa.py --variant codecup --log codecup.jsonl \\
        futility_margin=40:15 probcut_margin=12:5

A parameter is NAME=START:STEP, where STEP is a change large enough to matter, or 0 to hold it.
The names are in docs/internals/search.md. Run the same command again to go on after an
interruption.
"""

import argparse
import json
import random
import subprocess
from pathlib import Path

Values = dict[str, float]


def parameter(text: str) -> tuple[str, float, float]:
    name, numbers = text.split("=")
    start, step = numbers.split(":")
    return name, float(start), float(step)


def option(values: Values) -> str:
    return "Tuning=" + " ".join(
        f"{name}={min(100, max(0, round(value)))}" for name, value in values.items()
    )


def net_wins(args: argparse.Namespace, seed: int, first: Values, second: Values) -> int:
    command = [args.engine, "match", "--json", "--variant", args.variant, "--seed", str(seed)]
    command += ["--games", str(args.games), "--nodes", str(args.nodes)]
    command += ["--concurrency", str(args.concurrency), "--option", "Hash=1"]
    command += ["--openings", args.openings] if args.openings else []
    for values in first, second:
        command += ["--engine", args.engine, "--option", option(values)]
    played = subprocess.run(command, capture_output=True, text=True)
    if played.returncode != 0:
        raise SystemExit(played.stderr)
    pairing = json.loads(played.stdout)["pairings"][0]
    return int(pairing["wins"] - pairing["losses"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parameters", nargs="+", type=parameter, metavar="NAME=START:STEP")
    parser.add_argument("--variant", required=True)
    parser.add_argument("--log", required=True, type=Path, help="the values after each match")
    parser.add_argument("--openings", help="a book, in place of generated openings")
    parser.add_argument("--engine", default="alquerque-engine")
    parser.add_argument("--matches", type=int, default=500)
    parser.add_argument("--games", type=int, default=16, help="in each match")
    parser.add_argument("--nodes", type=int, default=10_000)
    parser.add_argument("--rate", type=float, default=0.02, help="steps moved for a net win")
    parser.add_argument("--concurrency", type=int, default=1)
    args = parser.parse_args()

    done = args.log.read_text().splitlines() if args.log.exists() else []
    values: Values = {name: start for name, start, _ in args.parameters}
    if done:
        if json.loads(done[-1]).keys() != values.keys():
            raise SystemExit(f"{args.log} is the log of other parameters")
        values = json.loads(done[-1])
    for number in range(len(done) + 1, args.matches + 1):
        rng = random.Random(number)
        change = {name: rng.choice([-step, step]) for name, _, step in args.parameters}
        up, down = ({name: values[name] + s * change[name] for name in values} for s in (1, -1))
        # Late matches move the values less, so that their noise dies down.
        rate = args.rate / (1 + 10 * number / args.matches) ** 0.6
        gain = rate * net_wins(args, number, up, down)
        values = {name: max(0.0, values[name] + gain * change[name]) for name in values}
        with args.log.open("a") as log:
            print(json.dumps(values), file=log)
    print(option(values))


if __name__ == "__main__":
    main()
