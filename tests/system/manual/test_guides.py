"""Types each guide's `console` blocks into one shell, and compares what it prints.

Numbers and hashes may differ, as they follow the compiler and the clock. A line of `...` stands
for any lines. A command must succeed, unless `echo $?` follows it.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.farm import PQFARM, eventually
from tests.support.runs import BOARD

CHECKOUT = Path(__file__).parents[3]
GUIDES = sorted((CHECKOUT / "docs/guide").glob("*.md"))
SHOW_STATUS = "echo $?"


def steps(guide):
    """Each command, with the output that the guide shows and the exit status."""
    found = []
    for block in re.findall(r"^```console\n(.*?)^```", guide.read_text(), re.M | re.S):
        for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, _, shown = step.partition("\n")
            if command == SHOW_STATUS:
                found[-1][2] = int(shown)
            else:
                found.append([command, shown, 0])
    return found


def outline(text):
    text = re.sub(r"\b[0-9A-Fa-f]{8,}\b|\d+([,.]\d+)*", "0", re.sub("─+", "─", text))
    return [" ".join(line.split()) + "\n" for line in text.splitlines() if line.strip()]


def matches(shown, printed):
    lines = (r"(.*\n)*?" if line == "...\n" else re.escape(line) for line in outline(shown))
    return re.fullmatch("".join(lines), "".join(outline(printed)))


def is_idle(farm):
    boards = farm.get("/api/v1/boards").json()["boards"]
    return any((one["target"], one["state"]) == (BOARD, "idle") for one in boards)


@pytest.fixture
def environment(farm, tmp_path):
    """That of a reader who has installed pqfarm and started a farm."""
    eventually(lambda: is_idle(farm))  # An earlier test may have left a job running.
    home = tmp_path / "home"
    (home / ".local/share").mkdir(parents=True)
    (home / ".local/share/pqfarm").symlink_to(farm.data)
    (home / "pqfarm").symlink_to(CHECKOUT)
    (home / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.invalid\n")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    return inherited | {
        "HOME": str(home),
        "PATH": f"{PQFARM.parent}{os.pathsep}{os.environ['PATH']}",
        "COLUMNS": "100",
        "PQFARM_URL": farm.url,
        "PQFARM_TOKEN": farm.token,
    }


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.stem)
def test_a_guide_shows_what_its_commands_print(guide, environment, tmp_path):
    expected = steps(guide)
    assert expected
    script = "".join(f"{command}\nprintf '\\0%d\\0' $?\n" for command, _, _ in expected)
    output = subprocess.check_output(
        ["bash", "-c", f"exec 2>&1\n{script}"],
        cwd=tmp_path,
        env=environment,
        text=True,
        timeout=300,
    )
    ran = re.findall(r"([^\0]*)\0(\d+)\0", output)

    for (command, shown, status), (printed, returned) in zip(expected, ran, strict=True):
        assert int(returned) == status, f"$ {command}\n{printed}"
        assert matches(shown, printed), f"$ {command}\n{printed}"
