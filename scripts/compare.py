"""Measures the working tree against a commit, side by side, and prints a table of ratios.

    python3 scripts/compare.py main               speed and errors, in a few minutes
    python3 scripts/compare.py main --games 400   strength too, in a few hours

The flags for other programs and for tables add rows. A ratio above 1 favours the working tree.
Run it on an idle machine.
"""

import argparse
import json
import re
import shlex
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
PERFT_DEPTHS = {"huffing": 8, "forced": 14, "forward": 15, "codecup": 13}
# At these a search takes a second or more.
THREAD_DEPTHS = {"huffing": 23, "forced": 19, "forward": 25, "codecup": 16}
MOVE_TIME = 20
STARTS = {
    "5x5": "bbbbb/bbbbb/bb1ww/wwwww/wwwww w -",
    "codecup": "bbbbbbb/bbbbbbb/bbbbbbb/bbb1www/wwwwwww/wwwwwww/wwwwwww w -",
}
POINTS = {
    **dict.fromkeys(["1-0", "win", "win-or-draw"], 1.0),
    **dict.fromkeys(["1/2-1/2", "draw", "cursed-win", "blessed-loss"], 0.5),
    **dict.fromkeys(["0-1", "loss", "draw-or-loss"], 0.0),
}


def execute(*command: object, folder: Path = CHECKOUT) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr}")
    return done


def run(*command: object, folder: Path = CHECKOUT) -> str:
    return execute(*command, folder=folder).stdout


def build(source: Path) -> Path:
    run("cargo", "build", "--locked", "--release", "--target-dir", "target", folder=source)
    return source / "target/release/alquerque-engine"


def build_commit(revision: str) -> Path:
    commit = run("git", "rev-parse", "--verify", revision + "^{commit}").strip()
    source = Path(tempfile.gettempdir()) / f"alquerque-engine-{commit}"
    source.mkdir(exist_ok=True)
    run("git", "archive", "--output", source / "source.tar", commit)
    run("tar", "-xf", "source.tar", folder=source)
    return build(source)


def bench(engine: Path, variant: str, *flags: object) -> tuple[int, int]:
    """The nodes, and the nodes a second."""
    words = run(engine, "bench", "--variant", variant, *flags).split()
    return int(words[-4]), int(words[-2])


def search_speed(engine: Path, variant: str) -> float:
    return bench(engine, variant)[1] / 1e6


def benches_a_minute(engine: Path, variant: str, threads: int) -> float:
    nodes, speed = bench(engine, variant, "--threads", threads, "--depth", THREAD_DEPTHS[variant])
    return 60 * speed / nodes


def perft_speed(engine: Path, variant: str) -> float:
    output = run(engine, "perft", PERFT_DEPTHS[variant], "--variant", variant)
    return float(re.findall(r"([\d.]+) million a second", output)[0])


def other_perft_speed(program: Path, variant: str) -> float:
    start = STARTS.get(variant, STARTS["5x5"])
    output = execute(program, variant, PERFT_DEPTHS[variant], start).stderr
    return float(re.findall(r"([\d.]+) M/s", output)[-1])


def print_ratio(
    title: str, pairs: int, ours: Callable[[], float], theirs: Callable[[], float]
) -> None:
    """The two take turns, so that a drift in the machine's speed hits both."""
    results = [(ours(), theirs()) for _ in range(pairs)]
    first, second = (statistics.median(side) for side in zip(*results, strict=True))
    ratio = statistics.median(a / b for a, b in results)
    print(f"| {title} | {first:.1f} | {second:.1f} | {ratio:.2f} |", flush=True)


def compare_speed(new: Path, old: Path, pairs: int, other_perft: Path | None) -> None:
    print("| Measure | This tree | Against | Ratio |\n|---|---|---|---|")
    for variant in PERFT_DEPTHS:
        is_same = bench(new, variant)[0] == bench(old, variant)[0]
        title = (
            f"`{variant}`: million nodes a second, on {'the same' if is_same else 'another'} tree"
        )
        print_ratio(title, pairs, *(partial(search_speed, e, variant) for e in (new, old)))
    for variant in PERFT_DEPTHS:
        title = f"`{variant}`: million perft leaves a second"
        print_ratio(title, pairs, *(partial(perft_speed, e, variant) for e in (new, old)))
        if other_perft:
            ours = partial(perft_speed, new, variant)
            theirs = partial(other_perft_speed, other_perft, variant)
            print_ratio(f"`{variant}`: the same, against `{other_perft.name}`", pairs, ours, theirs)
    for variant in THREAD_DEPTHS:
        title = f"`{variant}`: benches a minute, two threads against one"
        print_ratio(title, pairs, *(partial(benches_a_minute, new, variant, n) for n in (2, 1)))
    for rule_sets in ("optional", "codecup"), ("sholo-guti", "codecup"), ("bagh-chal", "optional"):
        title = "`{}` against `{}`: million nodes a second".format(*rule_sets)
        print_ratio(title, pairs, *(partial(search_speed, new, variant) for variant in rule_sets))


def suite_errors(scorer: Path, engine: Path, suite: Path, *limits: object) -> dict[str, int]:
    """By limit. `scorer` drives `engine`, which may be too old to read a suite itself."""
    output = run(scorer, "bench", "--suite", suite, "--engine", shlex.quote(str(engine)), *limits)
    return {limit: int(n) for limit, n in re.findall(r"^(\S+) +(\d+) errors", output, re.MULTILINE)}


def compare_errors(new: Path, old: Path, suites: list[Path], *limits: object) -> None:
    print("\n| Turns that give the value away | This tree | Against |\n|---|---|---|")
    for suite in suites:
        ours, theirs = (suite_errors(new, engine, suite, *limits) for engine in (new, old))
        for limit, errors in ours.items():
            print(f"| `{suite.name}`, {limit} | {errors} | {theirs[limit]} |", flush=True)


def player(engine: Path, tables: Path | str = "<empty>") -> list[object]:
    """The words of `match` for a build of this engine. Other engines have no such option."""
    return ["--engine", engine, "--option", f"TablePath={tables}"]


def print_match(title: str, engine: Path, games: int, *words: object) -> None:
    common = ["--json", "--games", games, "--movetime", MOVE_TIME, "--concurrency", 2]
    output = run(engine, "match", *common, *words)
    pairing = json.loads(output)["pairings"][0]
    wins, draws, losses = pairing["wins"], pairing["draws"], pairing["losses"]
    score = (wins + draws / 2) / (wins + draws + losses)
    print(f"| {title} | {wins} | {draws} | {losses} | {score:.1%} |", flush=True)


def compare_strength(new: Path, old: Path, games: int, other_engine: Path | None) -> None:
    print(f"\n| Match at {MOVE_TIME} ms a turn | Wins | Draws | Losses | Score |")
    print("|---|---|---|---|---|")
    for variant in PERFT_DEPTHS:
        print_match(f"`{variant}`", new, games, "--variant", variant, *player(new), *player(old))
    for variant in "forward", "codecup":
        first = ["--variant", variant, *player(new), "--limit", f"movetime={MOVE_TIME // 4}"]
        print_match(f"`{variant}`, in a quarter of the time", new, games, *first, *player(old))
    if other_engine:
        first = ["--variant", "codecup", "--openings", "books/openings_codecup_level.txt"]
        title = f"`codecup`, level book, against `{other_engine.name}`"
        print_match(title, new, games, *first, *player(new), "--engine", other_engine)
    engines = [*player(new), *player(new), "--option", "Tuning=material_only=1"]
    title = "`sholo-guti`, against this search with material alone"
    print_match(title, new, games, "--variant", "sholo-guti", *engines)


def count_results_given_away(engine: Path, variant: str, tables: Path, games: int) -> None:
    """Plays against whole tables, and compares each result with its opening's value."""
    rules = ["--variant", variant]
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder) / "games.pgn"
        ours = [*player(engine), "--name", "search", "--pgn", record]
        theirs = [*player(engine, tables), "--name", "tables"]
        print_match(f"`{variant}`, against whole tables", engine, games, *rules, *ours, *theirs)
        given_away = 0
        for text in record.read_text().split("[Event ")[1:]:
            tags = dict(re.findall(r'^\[(\w+) "(.*)"\]$', text, re.MULTILINE))
            probe = run(engine, "tables", "probe", *rules, "--dir", tables, "--fen", tags["FEN"])
            due = POINTS[probe.split("\t")[1]]
            whites_due = due if tags["FEN"].split()[1] == "w" else 1 - due
            whites_gain = POINTS[tags["Result"]] - whites_due
            given_away += whites_gain < 0 if tags["White"] == "search" else whites_gain > 0
    print(f"\nResults worse than the opening's value in those games: {given_away}")


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("commit")
    parser.add_argument("--pairs", type=int, default=5, help="runs of each side, for a speed")
    parser.add_argument("--games", type=int, default=0, help="games in each match")
    parser.add_argument(
        "--other-perft",
        type=existing,
        help="a program that takes VARIANT DEPTH FEN and prints `N M/s` on standard error",
    )
    parser.add_argument("--other-engine", type=existing, help="an opponent for `codecup`")
    parser.add_argument("--tables", type=existing, help="whole tables of `optional` or `bagh-chal`")
    parser.add_argument(
        "--suite",
        type=existing,
        action="append",
        help="a file that `suite` printed, in place of those in books/; may be repeated",
    )
    args = parser.parse_args()
    if args.games <= 0 and (args.other_engine or args.tables):
        parser.error("--other-engine and --tables need --games")
    new, old = build(CHECKOUT), build_commit(args.commit)
    compare_speed(new, old, args.pairs, args.other_perft)
    compare_errors(new, old, args.suite or sorted(CHECKOUT.glob("books/best_moves_*.tsv")))
    if args.games > 0:
        compare_strength(new, old, args.games, args.other_engine)
    for variant in "optional", "bagh-chal":
        if args.tables and (args.tables / f"{variant}-24.values").exists():
            count_results_given_away(new, variant, args.tables, args.games)


if __name__ == "__main__":
    main()
