"""Runs firmware that measures itself, and reads the figures that it prints."""

import re
import subprocess
import time
from collections.abc import Collection, Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from pqfarm.catalogue import paths
from pqfarm.model.operations import Operation
from pqfarm_agents.system.processes import as_text, owned, readable

_FIGURE = re.compile(r"^(keypair|encaps|decaps|sign|verify) (?:cycles|stack usage):\n(\d+)\n", re.M)
_THE_END = re.compile(r"^(#|ERROR.*)\n", re.M)
_TROUBLE = re.compile(r'"event":"(fault|lockup|warning)"')
_LAST_WORDS_SECONDS = 2


class NoFigure(Exception):
    pass


@dataclass(frozen=True)
class Runner:
    chip: Path
    baud: int
    seconds: float

    def figures(self, elf: Path, wanted: Collection[Operation], runs: int) -> dict[Operation, int]:
        """Means over `runs`, or over as many as the firmware makes."""
        if not elf.is_file():
            raise NoFigure(f"there is no {elf.name}")
        console = ""
        samples: dict[Operation, list[int]] = {name: [] for name in wanted}
        with closing(self._console(elf)) as chunks:
            for chunk in chunks:
                console += chunk
                printed = _FIGURE.findall(console)
                samples = {
                    name: [int(value) for label, value in printed if label == name][:runs]
                    for name in wanted
                }
                if _THE_END.search(console) or min(map(len, samples.values())) == runs:
                    break
        if not all(samples.values()):
            raise NoFigure(f"{elf.name} printed only {console[-200:]!r}")
        return {name: round(fmean(values)) for name, values in samples.items()}

    def _console(self, elf: Path) -> Generator[str, None, None]:
        command = [paths.SIMULATOR, "--chip", self.chip, "--baud", self.baud, "--load", elf]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        deadline, events = time.monotonic() + self.seconds, ""
        with owned([str(word) for word in command], **pipes) as child:
            assert child.stdout
            assert child.stderr
            streams = child.stdout.fileno(), child.stderr.fileno()
            while ready := readable(streams, max(0, deadline - time.monotonic())):
                if child.stderr.fileno() in ready:
                    if not (chunk := child.stderr.read(2**16)):
                        return
                    yield as_text(chunk)
                elif _TROUBLE.search(events := (events + as_text(child.stdout.read(2**16)))[-500:]):
                    # An event may overtake what was printed just before it.
                    deadline = min(deadline, time.monotonic() + _LAST_WORDS_SECONDS)
                if time.monotonic() > deadline:
                    break
        raise NoFigure(f"{elf.name} did not finish. Its last event: {events.splitlines()[-1:]}")
