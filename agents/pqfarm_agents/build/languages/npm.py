"""Downloads the packages that a package-lock.json pins, and runs none of their scripts."""

import base64
import hashlib
import re
import shutil
import tarfile
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from pqfarm.intake.upload import as_saved_on_unix
from pqfarm.model.base import describe_invalid
from pqfarm.model.sources import SourceTree, is_plain_relative_path
from pqfarm_agents.build.languages.downloads import (
    bad_pins,
    downloaded,
    require_few,
    require_small,
    run_client,
)
from pqfarm_agents.build.tools.toolchain import not_installed
from pqfarm_agents.system.cache import Files

_FILE = "package-lock.json"
_NAME = r"(?:@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*"
_PLACE = re.compile(rf"(?:node_modules/{_NAME}/)*node_modules/({_NAME})", re.ASCII)
# npm would take a version that ends like an archive for the name of a file.
_VERSION = re.compile(r"\d+\.\d+\.\d+(?!.*\.(tgz|tar|gz)$)([+-][\w.+-]+)?", re.ASCII | re.I)


class _Package(BaseModel):
    version: str = ""
    integrity: str = ""
    dev: bool = False


class _NpmLock(BaseModel):
    packages: dict[str, _Package] = Field(description="Lock files have it since npm 7.")


def read_lock(content: bytes) -> dict[str, tuple[str, str]]:
    """By folder, `name@version` and the hash of its archive."""
    try:
        lock = _NpmLock.model_validate_json(as_saved_on_unix(content))
    except ValidationError as error:
        raise bad_pins(f"{_FILE} is not that of npm 7+: {describe_invalid(error)}.") from None
    pins = {}
    for folder, package in lock.packages.items():
        if folder and not package.dev:
            place, version = _PLACE.fullmatch(folder), _VERSION.fullmatch(package.version)
            if not (place and version and package.integrity.startswith("sha512-")):
                raise bad_pins(
                    f"In {_FILE}, {folder[:100]!r} is not a package of the registry, "
                    "with a version and a SHA-512."
                )
            pins[folder] = f"{place[1]}@{package.version}", package.integrity
    require_few(len(pins), _FILE)
    return pins


def npm_packages(tree: SourceTree) -> Files:
    pins = read_lock(tree.files[_FILE]) if _FILE in tree.files else {}

    def fetch(folder: Path) -> Files:
        if not (npm := shutil.which("npm")):
            raise not_installed("npm", "apt install npm")
        files: Files = {}
        for place, (package, integrity) in pins.items():
            run_client([npm, "pack", "--ignore-scripts", "--fetch-retries=1", package], folder)
            (archive,) = folder.glob("*.tgz")
            digest = base64.b64encode(hashlib.sha512(archive.read_bytes()).digest()).decode()
            if integrity != f"sha512-{digest}":
                raise bad_pins(f"The registry's {package} does not have the hash in {_FILE}.")
            files |= _unpacked(archive, place, sum(map(len, files.values())))
            archive.unlink()
        return files

    return downloaded(["npm", pins], fetch) if pins else {}


def _unpacked(path: Path, place: str, size_so_far: int) -> Files:
    files = {}
    with tarfile.open(path) as archive:
        for member in archive:
            size_so_far += member.size
            require_small(size_so_far)
            name = member.name.partition("/")[2]
            stream = archive.extractfile(member) if member.isfile() else None
            if stream and is_plain_relative_path(name):
                files[f"{place}/{name}"] = stream.read()
    return files
