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


def test_each_engine_has_its_own_errors(compare, command, run, tables, tmp_path, capsys):
    suite = tmp_path / "suite.tsv"
    suite.write_text(run("suite", "--variant", "forced", "--count", "5", "--dir", tables))
    # It answers every position with a wrong turn.
    values = run(
        "tables", "probe", "--variant", "forced", "--dir", tables, "--file", suite, "--all-turns"
    )
    cases = ""
    for fen, _, right, turns in (line.split("\t") for line in values.splitlines()):
        wrong = next(t for t in re.findall(r"(\S+)=", turns) if t not in right.split())
        cases += f"'position fen {fen}') turn={wrong};;\n"
    blunderer = tmp_path / "an engine"
    blunderer.write_text(
        f"#!/bin/sh\nwhile read -r line; do case $line in\n{cases}"
        "ugi) echo 'option name Variant type combo default forced var forced'; echo ugiok;;\n"
        "isready) echo readyok;; go*) echo bestmove $turn;; quit) exit;; esac; done\n"
    )
    blunderer.chmod(0o755)
    compare.compare_errors(command, blunderer, [suite], "--nodes", "50000")
    row = re.search(r"`suite.tsv`, nodes=50000 \| (\d) \| 5 \|", capsys.readouterr().out)
    assert int(row[1]) < 5


def test_a_command_that_fails_ends_it_with_the_cause(compare, command):
    with pytest.raises(SystemExit, match=r"absent\.pgn"):
        compare.run(command, "report", "absent.pgn")
