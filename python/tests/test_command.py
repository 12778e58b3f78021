import importlib.metadata
import json
import re
import shlex
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

import alquerque

CHECKOUT = Path(__file__).parents[2]


def test_the_command_is_the_same_version_and_speaks_the_protocol(run):
    assert run("--version").split() == ["alquerque-engine", alquerque.__version__]
    assert "bestmove" in run(input="go depth 3\n")


@pytest.mark.parametrize("name", ["LICENSE-APACHE", "LICENSE-MIT"])
def test_the_wheel_has_the_licences(name):
    wheel = importlib.metadata.distribution("alquerque")
    assert wheel.read_text(f"licenses/{name}") == (CHECKOUT / name).read_text("utf-8")


def test_a_failure_has_its_exit_code(command):
    for arguments, code in ((["report", "absent.pgn"], 1), (["nonsense"], 2)):
        assert subprocess.run([command, *arguments], capture_output=True).returncode == code


def test_a_match_starts_this_engine_from_any_folder(run, tmp_path):
    (tmp_path / "alquerque.py").write_text("raise SystemExit(1)")
    results = json.loads(run("match", "--games", "2", "--depth", "1", "--json", cwd=tmp_path))
    assert (results["games"], results["pairings"][0]["forfeits"]) == (2, [{}, {}])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends Ctrl-C only to a console")
def test_the_board_is_served_until_ctrl_c(command):
    with subprocess.Popen(
        [command, "gui", "--port", "0", "--no-open"],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            direct = urllib.request.build_opener(
                urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
            )
            assert b"<title>Alquerque" in direct.open(server.stdout.readline().strip()).read()
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == -signal.SIGINT
        finally:
            server.kill()


@pytest.mark.parametrize("variant", ["huffing", "codecup", "felli"])
def test_the_example_bot_plays_whole_games(variant, run):
    bot = shlex.join([sys.executable, str(CHECKOUT / "examples/bot.py")]).replace("'", '"')
    match = ["match", "--variant", variant, "--games", "2", "--depth", "1", "--json"]
    results = json.loads(run(*match, "--engine", bot, "--engine", bot))
    assert (results["games"], results["pairings"][0]["forfeits"]) == (2, [{}, {}])


def test_the_examples_of_the_manual_run(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("tables", "build", "--variant", "forced", "--men", "4", "--dir", "tables")
    run("train", "play", "--variant", "forced", "--games", "2", "--nodes", "50", "--out", "1.games")
    blocks = re.findall(
        r"```python\n(.*?)```", (CHECKOUT / "docs/python.md").read_text("utf-8"), re.S
    )
    assert len(blocks) > 3
    exec("".join(blocks), {})
