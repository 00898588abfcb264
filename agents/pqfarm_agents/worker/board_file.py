"""The TOML file that lists an agent's boards."""

import re
import shlex
import socket
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pqfarm.catalogue.targets import find_target
from pqfarm.model.base import describe_invalid
from pqfarm.model.boards import Board
from pqfarm.model.errors import BadInput, unknown_name
from pqfarm.model.results import Source
from pqfarm.model.toml_files import read_toml

_ONLY_FOR = {
    **dict.fromkeys(
        ("probe_serial", "serial_port", "adapter_config", "power_cycle"), Source.SILICON
    ),
    "core": Source.HOST,
}
_KINDS = {Source.SILICON: "a physical board", Source.HOST: "a host"}
_NOT_SHARED = ("name", "probe_serial", "serial_port", "core")


def read_boards(path: Path) -> list[Board]:
    document = read_toml(path)
    entries = document.pop("board", None)
    entries = [entries] if isinstance(entries, dict) else entries
    if document:
        raise BadInput(f"{path}: {next(iter(document))!r} is not a [[board]] table, or in one.")
    if not (isinstance(entries, list) and entries and all(isinstance(e, dict) for e in entries)):
        raise BadInput(f"{path} has no [[board]]. `pqfarm boards discover` writes them.")
    boards = []
    for number, entry in enumerate(entries, 1):
        try:
            boards.append(_board(entry, path.absolute().parent))
        except BadInput as error:
            raise BadInput(f"{path}, board {number}: {error}") from None
    return boards


def boards_of_targets(names: Sequence[str]) -> list[Board]:
    """Named after this host, so that several hosts can share a token."""
    host = re.sub(r"[^a-z0-9]+", "-", socket.gethostname().lower())[:30].strip("-") or "host"
    seen: Counter[str] = Counter()
    boards = []
    for target in map(find_target, names):
        seen[target.id] += 1
        suffix = f"-{seen[target.id]}" if seen[target.id] > 1 else ""
        boards.append(Board(name=f"{host}-{target.id}{suffix}", target=target.id))
    return boards


def require_distinct(boards: Sequence[Board]) -> None:
    """Two workers on one probe, port or core would spoil each other's jobs."""
    for key in _NOT_SHARED:
        values = Counter(getattr(board, key) for board in boards)
        if shared := [value for value, count in values.items() if count > 1 and value is not None]:
            raise BadInput(f"Two boards have the {key} {shared[0]!r}. Each needs its own.")
    for key in ("probe_serial", "serial_port", "core"):
        alike = [one for one in boards if find_target(one.target).source is _ONLY_FOR[key]]
        for board in alike if len(alike) > 1 else ():
            chosen_by_file = key == "probe_serial" and board.adapter_config
            if getattr(board, key) is None and not chosen_by_file:
                raise BadInput(f"With several such boards, {board.name} needs a {key} in a file.")


def _board(entry: dict[str, Any], folder: Path) -> Board:
    if unknown := sorted(entry.keys() - Board.model_fields.keys()):
        raise unknown_name("key", unknown[0], Board.model_fields)
    typed = {key: one.strip() if isinstance(one, str) else one for key, one in entry.items()}
    for key in ("name", "target"):
        if isinstance(typed.get(key), str):
            typed[key] = typed[key].lower()
    try:
        board = Board(**{key: value for key, value in typed.items() if value != ""})
    except ValidationError as error:
        raise BadInput(f"{describe_invalid(error)}.") from None
    source = find_target(board.target).source
    for key, needed in _ONLY_FOR.items():
        if getattr(board, key) is not None and source is not needed:
            raise BadInput(f"{key} is for {_KINDS[needed]}, which {board.target} is not.")
    try:
        shlex.split(board.power_cycle or "")
    except ValueError as error:
        raise BadInput(f"power_cycle is not a command: {error}.") from None
    if board.adapter_config is None:
        return board
    adapter = folder / Path(board.adapter_config).expanduser()
    if not adapter.is_file():
        raise BadInput(f"adapter_config: there is no file {adapter}.")
    return board.model_copy(update={"adapter_config": str(adapter)})
