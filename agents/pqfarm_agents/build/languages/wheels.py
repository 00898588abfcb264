"""Downloads the wheels that a requirements.txt pins. A source package would have to be run."""

import re
import sys
from pathlib import Path

from pqfarm.intake.upload import as_saved_on_unix
from pqfarm.model.sources import SourceTree
from pqfarm.model.text import decode
from pqfarm_agents.build.languages.downloads import (
    bad_pins,
    downloaded,
    files_below,
    require_few,
    run_client,
)
from pqfarm_agents.build.tools.toolchain import stamp
from pqfarm_agents.system.cache import Files

_FILE = "requirements.txt"
_PIN = re.compile(
    r"(?P<name>[A-Za-z0-9][\w.-]*) ?(\[[\w, .-]*\])? ?== ?(?P<version>\d[\w.!+]*)"
    r"( ?;(?P<marker>[\w .'\"<>=!~()*]+?))?(?P<hashes>( --hash[= ]sha256:[0-9a-fA-F]{64})+)",
    re.ASCII,
)
_ARCHIVE = re.compile(r"\.(whl|zip|t[a-z]{2}|tar\.\w+)$", re.I)
_INSTALL = (
    *("install", "--quiet", "--no-input", "--disable-pip-version-check", "--retries", "1"),
    *("--only-binary", ":all:", "--require-hashes", "--no-deps", "--no-compile"),
    *("--target", "packages", "--requirement", _FILE),
)


def read_requirements(content: bytes) -> list[str]:
    """Each as one line that holds a name, a version, perhaps a marker, and hashes."""
    text = re.sub(r"(^|[ \t])#.*", "", decode(as_saved_on_unix(content)), flags=re.M)
    lines = (" ".join(line.split()) for line in re.sub(r"\\[ \t]*\n", " ", text).splitlines())
    pins = []
    for line in filter(None, lines):
        pin = _PIN.fullmatch(line)
        if not pin or _ARCHIVE.search(pin["version"]):
            raise bad_pins(
                f"In {_FILE}, {line[:100]!r} is not NAME==VERSION --hash=sha256:HASH. "
                "`uv pip compile --generate-hashes` and `pip-compile --generate-hashes` write that."
            )
        marker = f" ; {pin['marker'].strip()}" if pin["marker"] else ""
        pins.append(f"{pin['name']}=={pin['version']}{marker}{pin['hashes'].lower()}")
    require_few(len(pins), _FILE)
    return pins


def wheels(tree: SourceTree, interpreter: Path) -> Files:
    pins = read_requirements(tree.files.get(_FILE, b""))

    def fetch(folder: Path) -> Files:
        (folder / _FILE).write_text("\n".join(pins))
        run_client([sys.executable, "-m", "pip", "--python", str(interpreter), *_INSTALL], folder)
        return files_below(folder / "packages")

    return downloaded(["wheels", pins, stamp(interpreter)], fetch) if pins else {}
