"""Runs the comparisons that the manual lists for hosts, and prints their tables.

Give the numbers of some, from 1, to run only those. The machine should be idle.
"""

import re
import subprocess
import sys
from pathlib import Path

from bench.rig.costs import PQFARM

_PAGE = Path(__file__).parents[1] / "docs/reference/hosts.md"

if __name__ == "__main__":
    commands = re.findall(r"^pqfarm (compare .*--markdown.*)", _PAGE.read_text(), re.MULTILINE)
    if not commands:
        sys.exit(f"{_PAGE} lists no comparison.")
    for command in [commands[int(number) - 1] for number in sys.argv[1:]] or commands:
        print(f"\npqfarm {command}\n", flush=True)
        subprocess.run(["bash", "-c", f'"$0" {command}', PQFARM], check=True, timeout=3_600)
