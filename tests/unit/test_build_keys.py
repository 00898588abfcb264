import shutil
import subprocess
import sys

import pytest

from tests.support.shared_data import CHECKOUT

PRINT_A_KEY = "from pqfarm_agents.build.tools.keys import build_key; print(build_key('same'))"


@pytest.mark.parametrize(
    ("edited", "changes"),
    [
        ("pqfarm_agents/build/c/library.py", True),
        ("pqfarm_agents/build/languages/relay.c", True),
        ("pqfarm_agents/worker/consumer.py", False),
    ],
)
def test_a_builds_key_follows_the_code_that_builds_it(tmp_path, edited, changes):
    def key():
        return subprocess.check_output([sys.executable, "-c", PRINT_A_KEY], cwd=tmp_path)

    shutil.copytree(CHECKOUT / "agents/pqfarm_agents", tmp_path / "pqfarm_agents")
    before = key()
    with (tmp_path / edited).open("a") as file:
        file.write("\n")
    assert (key() != before) == changes
