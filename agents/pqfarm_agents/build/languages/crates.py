"""Downloads the crates that a Cargo.lock pins."""

from pathlib import Path

import tomli_w
from pydantic import BaseModel, Field, ValidationError

from pqfarm.model.base import Sha256, describe_invalid
from pqfarm.model.errors import BadInput
from pqfarm.model.sources import SourceTree
from pqfarm.model.toml_files import parse_toml
from pqfarm_agents.build.languages.downloads import (
    bad_pins,
    downloaded,
    files_below,
    require_few,
    run_client,
)
from pqfarm_agents.system.cache import Files

_FILE = "Cargo.lock"
_REGISTRY = "registry+https://github.com/rust-lang/crates.io-index"


class Crate(BaseModel):
    name: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    version: str = Field(pattern=r"^[0-9][A-Za-z0-9.+-]{0,63}$")
    source: str | None = None
    """None for the author's own crates."""
    checksum: Sha256 | None = None


class _CargoLock(BaseModel):
    package: list[Crate]


def read_lock(content: bytes) -> list[Crate]:
    try:
        lock = _CargoLock.model_validate(parse_toml(content, _FILE))
    except BadInput as error:
        raise bad_pins(str(error)) from None
    except ValidationError as error:
        raise bad_pins(f"{_FILE} is not valid: {describe_invalid(error)}.") from None
    pinned = [crate for crate in lock.package if crate.source]
    for crate in pinned:
        if crate.source != _REGISTRY or not crate.checksum:
            raise bad_pins(
                f"In {_FILE}, {crate.name} is not from Cargo's own registry, with a checksum. "
                "Put its code in the folder, as a path dependency."
            )
    require_few(len(pinned), _FILE)
    return pinned


def crates(tree: SourceTree, cargo: Path) -> Files:
    """As `cargo vendor` lays them out. Cargo holds each to its checksum again as it builds."""
    pins = [crate.model_dump() for crate in read_lock(tree.files[_FILE])]
    exact = {
        f"crate{number}": {
            "package": pin["name"],
            "version": f"={pin['version']}",
            "default-features": False,
        }
        for number, pin in enumerate(pins)
    }
    manifest = {"package": {"name": "pins"}, "lib": {"path": "lib.rs"}, "workspace": {}}

    def fetch(folder: Path) -> Files:
        (folder / "Cargo.toml").write_text(tomli_w.dumps(manifest | {"dependencies": exact}))
        (folder / _FILE).write_text(tomli_w.dumps({"version": 3, "package": pins}))
        (folder / "lib.rs").touch()
        command = [str(cargo), "vendor", "--quiet", "--respect-source-config", "vendor"]
        run_client(["env", f"RUSTC={cargo.with_name('rustc')}", *command], folder)
        return files_below(folder / "vendor")

    return downloaded(["crates", pins], fetch) if pins else {}
