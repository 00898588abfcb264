"""Reads TOML as editors really save it."""

import codecs
import tomllib
from pathlib import Path
from typing import Any

from pqfarm.model.errors import BadInput


def parse_toml(content: bytes, name: str) -> dict[str, Any]:
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")
    try:
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{name} is not valid TOML: {error}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return parse_toml(path.read_bytes(), str(path))
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
