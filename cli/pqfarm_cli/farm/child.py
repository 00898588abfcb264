"""A process that the local farm owns, and that cannot outlive it."""

import os
import pwd
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from pqfarm.model.errors import FarmError

_POLL_SECONDS = 0.05
_KILL_SECONDS = 5
_LOG_LINES_SHOWN = 12
_LOG_BYTES_KEPT = 8 * 2**20


class Child:
    """Create it on the main thread: the kernel ends it when the creating thread ends."""

    def __init__(
        self,
        name: str,
        command: Sequence[str | Path],
        *,
        log: Path,
        environment: Mapping[str, str] | None = None,
        user: pwd.struct_passwd | None = None,
        pass_fds: Sequence[int] = (),
        stop_signal: signal.Signals = signal.SIGTERM,
        orphan_signal: signal.Signals = signal.SIGKILL,
    ) -> None:
        self.name = name
        self._log = log
        self._stop_signal = stop_signal
        launcher = ["setpriv", f"--pdeathsig={orphan_signal.name}"]
        if user:
            launcher += [f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups"]
        if log.exists() and log.stat().st_size > _LOG_BYTES_KEPT:
            log.replace(log.with_suffix(".old"))
        with log.open("ab") as output:
            self._log_start = output.tell()
            try:
                self._process = subprocess.Popen(
                    [*launcher, "--", *command],
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    env=environment,
                    cwd="/" if user else None,
                    pass_fds=pass_fds,
                    start_new_session=True,  # Ctrl-C reaches us alone, so we choose the order.
                )
            except OSError as error:
                raise FarmError(f"Cannot start {name}: {error}. Run `pqfarm doctor`.") from None

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    @property
    def gave_up(self) -> bool:
        """It ended by its own choice, with a complaint."""
        return (self._process.poll() or 0) > 0

    @property
    def ending(self) -> str:
        status = self._process.returncode
        return f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"

    def check(self) -> None:
        if not self.running:
            raise self._failure(self.ending)

    def wait_until(self, ready: Callable[[], bool], seconds: float = 60) -> None:
        deadline = time.monotonic() + seconds
        while not ready():
            self.check()
            if time.monotonic() > deadline:
                raise self._failure(f"was not ready after {seconds:g} s")
            time.sleep(_POLL_SECONDS)

    def finish(self, seconds: float = 120) -> None:
        """Waits for a program that is meant to end, and to succeed."""
        try:
            if self._process.wait(seconds) != 0:
                raise self._failure(self.ending)
        except subprocess.TimeoutExpired:
            raise self._failure(f"did not finish in {seconds:g} s") from None
        finally:
            self.stop()

    def stop(self, grace_seconds: float = 10) -> None:
        """Asks it to end, then kills whatever is left of it and of its descendants."""
        family = self._descendants()
        self._process.send_signal(self._stop_signal)
        deadline = time.monotonic() + grace_seconds
        while self.running and time.monotonic() < deadline:
            family |= self._descendants()
            time.sleep(_POLL_SECONDS)
        if self.running:
            os.killpg(self.pid, signal.SIGKILL)
        for process in family:
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()
        deadline = time.monotonic() + _KILL_SECONDS
        while any(map(_is_alive, family)) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)

    def _descendants(self) -> set[psutil.Process]:
        if self.running:
            with suppress(psutil.Error):
                return set(psutil.Process(self.pid).children(recursive=True))
        return set()

    def _failure(self, what_happened: str) -> FarmError:
        written = self._log.read_bytes()[self._log_start :].decode(errors="replace")
        tail = "".join(f"\n    {line}" for line in written.splitlines()[-_LOG_LINES_SHOWN:])
        return FarmError(f"{self.name} {what_happened}. Its log is {self._log}{tail}")


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
