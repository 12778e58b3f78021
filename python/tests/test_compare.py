"""scripts/compare.py reads what the commands print, so it is run on the real ones."""

import importlib
import re
from pathlib import Path

import pytest


@pytest.fixture
def compare(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    return importlib.import_module("compare")


def test_a_ratio_is_the_median_of_the_pairs(compare, capsys):
    compare.print_ratio("speed", 3, iter([2, 9, 4]).__next__, iter([1, 3, 8]).__next__)
    assert capsys.readouterr().out == "| speed | 4.0 | 3.0 | 2.00 |\n"


def test_nodes_and_speeds_are_read(compare, command, run, monkeypatch):
    output = run("bench", "--variant", "forced", "--depth", "3")
    monkeypatch.setitem(compare.PERFT_DEPTHS, "forced", 9)
    assert compare.perft_speed(command, "forced") > 0
    monkeypatch.setattr(compare, "run", lambda *_: output)
    figures = re.search(r"^(\d+) nodes (\d+) nps$", output, re.MULTILINE).groups()
    assert compare.bench(command, "forced") == tuple(map(int, figures))


def test_a_match_is_scored_for_the_first_engine(compare, command, capsys):
    weak = [*compare.player(command), "--option", "Level=1", "--limit", "depth=1"]
    strong = [*compare.player(command), "--limit", "depth=6"]
    compare.print_match("match", command, 2, "--variant", "forward", *strong, *weak)
    assert capsys.readouterr().out == "| match | 2 | 0 | 0 | 100.0% |\n"


def test_a_command_that_fails_ends_it_with_the_cause(compare, command):
    with pytest.raises(SystemExit, match=r"absent\.pgn"):
        compare.run(command, "report", "absent.pgn")
