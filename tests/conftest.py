import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from ginsim.cli import main

# The tests' bots stay out of the user's own cache.
os.environ.setdefault("GINSIM_CACHE", str(Path(__file__).parents[1] / ".pytest_cache" / "ginsim"))
# However short a run is, so that no test or example depends on the machine's speed.
os.environ.setdefault("GINSIM_COMPILE", "always")


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli():
    """Runs a command in this process, and checks its exit status."""

    def run(*args, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, args)), input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
