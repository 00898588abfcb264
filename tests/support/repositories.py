"""The toy repository with one of its builds, and its inspection."""

from pqfarm.intake.entries import upload_of
from pqfarm.model.hints import Hints
from pqfarm_agents.intake.scripts import ScriptLimits
from pqfarm_agents.intake.uploads import inspect_by_asking
from pqfarm_agents.system.sandbox import Sandbox
from tests.support.packing import LAYOUTS

_TOP = LAYOUTS.with_name("repository")
_BUILD_FILES = {"CMake": "CMakeLists.txt", "Meson": "meson.build", "Make": "Makefile"}
ANSWERS = "KAT/PQCkemKAT_32.rsp"


def repository(system):
    """Its smaller parameter set is the layouts' toy, and ships that one's known answers."""
    others = {name for one, name in _BUILD_FILES.items() if one != system}
    paths = (path for path in _TOP.rglob("*") if path.is_file() and path.name not in others)
    files = {path.relative_to(_TOP).as_posix(): path.read_bytes() for path in paths}
    return files | {ANSWERS: (LAYOUTS / "nist/KAT/toy-kem/PQCkemKAT_32.rsp").read_bytes()}


def as_bytes(files):
    return {name: one if isinstance(one, bytes) else one.encode() for name, one in files.items()}


def written(folder, files):
    for name, content in as_bytes(files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def asked(files, scheme=None, limits=None, **hints):
    upload, limits = upload_of(as_bytes(files)), limits or ScriptLimits()
    return inspect_by_asking(upload, scheme, Hints(**hints), Sandbox(), print, limits)
