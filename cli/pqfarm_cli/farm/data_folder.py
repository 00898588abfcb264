"""The folder in which a local farm keeps its database, its tokens and its logs."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Self, TextIO

from pqfarm.model.errors import BadInput

_LOCK = "pqfarm.lock"
_PARTS = ("postgres", "redis", "tokens", "logs", "url")


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @classmethod
    def at(cls, chosen: Path | None) -> Self:
        home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
        return cls((chosen or home / "pqfarm").expanduser().absolute())

    @property
    def url_file(self) -> Path:
        """Holds the farm's address while it runs."""
        return self.path / "url"

    def token_file(self, name: str) -> Path:
        return self.path / "tokens" / name

    def log_file(self, name: str) -> Path:
        return self.path / "logs" / f"{name}.log"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The kernel drops the lock with its holder, so a crash leaves none behind."""
        with ExitStack() as held:
            try:
                self._refuse_if_not_ours()
                self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._take(held.enter_context((self.path / _LOCK).open("a+")))
                for part in ("tokens", "logs"):
                    (self.path / part).mkdir(mode=0o700, exist_ok=True)
                self.url_file.unlink(missing_ok=True)
            except OSError as error:
                raise self._refusal(error.strerror or str(error)) from None
            held.callback(self.url_file.unlink, missing_ok=True)
            yield

    def _refuse_if_not_ours(self) -> None:
        lock = self.path / _LOCK
        if self.path.exists() and not self.path.is_dir():
            raise self._refusal("it is not a folder")
        if not lock.exists():
            if taken := [part for part in _PARTS if (self.path / part).exists()]:
                raise self._refusal(f"it holds {taken[0]!r}, which pqfarm did not put there")
        elif lock.stat().st_uid != os.geteuid():
            raise self._refusal("it holds another user's farm")

    def _take(self, lock: TextIO) -> None:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.seek(0)
            raise BadInput(
                f"A farm is already running on {self.path}, as process {lock.read().strip()}. "
                "Stop it, or choose another folder with --data."
            ) from None
        lock.truncate(0)
        print(os.getpid(), file=lock, flush=True)

    def _refusal(self, reason: str) -> BadInput:
        return BadInput(
            f"Cannot keep the farm's data in {self.path}: {reason}. Choose a folder with --data."
        )


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """Readable by its owner alone, and under its name only once it is whole."""
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        try:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)


def write_private(path: Path, text: str) -> None:
    with private_file(path) as file:
        file.write(text.encode())
