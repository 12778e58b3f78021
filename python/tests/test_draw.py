import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/draw.py"


@pytest.mark.parametrize(
    ("game", "fills"),
    [
        ("bagh-chal b1 a1c1", {"black": 4, "red": 1}),
        ("pretwa", {"white": 9, "black": 9, "none": 3}),
        ("awithlaknannai", {"white": 12, "black": 12}),
    ],
)
def test_the_example_client_draws_any_rule_set(game, fills, command, monkeypatch):
    monkeypatch.setenv("PATH", str(command.parent), prepend=os.pathsep)
    svg = subprocess.check_output([sys.executable, EXAMPLE, *game.split()])
    drawn = [circle.get("fill") for circle in ElementTree.fromstring(svg).findall(".//{*}circle")]
    assert {fill: drawn.count(fill) for fill in drawn} == fills
