import subprocess
import sysconfig
from pathlib import Path

import pytest

COMMAND = Path(sysconfig.get_path("scripts"), "alquerque-engine")


def run_command(*arguments, **options):
    done = subprocess.run([COMMAND, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the user's own tables or games."""
    folder = tmp_path_factory.mktemp("home")
    for name in ("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(folder))


@pytest.fixture(scope="session")
def command():
    return COMMAND


@pytest.fixture(scope="session")
def run():
    return run_command


@pytest.fixture(scope="session")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for variant in ("forced", "huffing"):
        run_command("tables", "build", "--variant", variant, "--men", "4", "--dir", folder)
    return folder


@pytest.fixture(scope="session")
def hunt(tmp_path_factory):
    """A small hunt's file, and the folder of all its tables."""
    folder = tmp_path_factory.mktemp("hunt")
    rules = folder / "pen.toml"
    rules.write_text(
        """
        name = "pen"
        base = "bagh-chal"
        white = { name = "goats", captures = false, fewest = 3 }
        lines = ["a1 b1 c1", "a2 b2 c2", "a3 b3 c3", "a1 a2 a3", "b1 b2 b3", "c1 c2 c3"]
        start = "b2/3/3[4w] w"
        """
    )
    run_command("tables", "build", "--variant", rules, "--men", "5", "--dir", folder)
    return rules, folder


@pytest.fixture
def own_rules(tmp_path):
    path = tmp_path / "single-jump.toml"
    path.write_text('name = "single-jump"\nbase = "optional"\nchain = "none"\n', "utf-16")
    return path
