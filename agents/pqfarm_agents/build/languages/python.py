"""A Python module, run by the system's interpreter with its pinned wheels and no others."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from pqfarm.intake.upload import as_saved_on_unix
from pqfarm.model.findings import FindingKind
from pqfarm.model.sources import SourceTree
from pqfarm.model.text import decode
from pqfarm_agents.build.languages.downloads import (
    bad_pins,
    downloaded,
    files_below,
    require_few,
    run_client,
)
from pqfarm_agents.build.languages.relayed import ExecutableLibrary
from pqfarm_agents.build.tools.diagnostics import other_compile_error
from pqfarm_agents.build.tools.tool_runs import run_tool
from pqfarm_agents.build.tools.toolchain import stamp
from pqfarm_agents.system.cache import Files
from pqfarm_agents.system.outcomes import Failed, failure
from pqfarm_agents.system.sandbox import Limits, Sandbox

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
_RUNNER = Path(__file__).with_name("python_runner.py")
_ADAPTER = "adapter"
_ISOLATED_PYTHON = ("python3", "-I", "-S")
_COMPILE = (*_ISOLATED_PYTHON, "-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash")
_PLACE = re.compile(r'File "(?P<file>[^"\n]+)", line (?P<line>\d{1,9})')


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


def _wheels(tree: SourceTree, interpreter: Path) -> Files:
    """A source package would have to be run."""
    pins = read_requirements(tree.files.get(_FILE, b""))

    def fetch(folder: Path) -> Files:
        (folder / _FILE).write_text("\n".join(pins))
        run_client([sys.executable, "-m", "pip", "--python", str(interpreter), *_INSTALL], folder)
        return files_below(folder / "packages")

    return downloaded(["wheels", pins, stamp(interpreter)], fetch) if pins else {}


@dataclass(frozen=True)
class PythonLibrary(ExecutableLibrary):
    @property
    def command(self) -> tuple[str, ...]:
        return (*_ISOLATED_PYTHON, "-u", "../runner.py", _ADAPTER)

    def attachments(self, sandbox: Sandbox) -> Files:
        """With bytecode, as an installed package has, or start-up would include compiling."""
        assert self.interpreter
        if f"{_ADAPTER}.py" not in self.tree.files:
            raise failure(
                FindingKind.COMPILE_ERROR, f"There is no {_ADAPTER}.py beside pqfarm.toml."
            )
        packages = _wheels(self.tree, self.interpreter)
        with sandbox.workspace({"runner.py": _RUNNER.read_bytes()}) as workspace:
            workspace.put_all("attached", self.tree.files)
            own = [f"./{name}" for name in self.tree.files if name.endswith(".py")]
            finished = run_tool(workspace, [*_COMPILE, *own], Limits(), "attached")
            if finished.status != 0:
                raise Failed(other_compile_error(finished.output, _PLACE.search(finished.output)))
            if packages:  # They may hold files for other versions, so errors there are no fault.
                workspace.put_all("packages", packages)
                run_tool(workspace, [*_COMPILE, "packages"], Limits())
            return files_below(workspace.root)
