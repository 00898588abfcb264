"""Reads TOML as editors really save it."""

import tomllib
from pathlib import Path
from typing import Any

from pqfarm.model.errors import BadInput, reading
from pqfarm.model.text import decode


def parse_toml(content: bytes, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(content).replace("\r\n", "\n").replace("\r", "\n"))
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{name} is not valid TOML: {error}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    with reading(path):
        return parse_toml(path.read_bytes(), str(path))
