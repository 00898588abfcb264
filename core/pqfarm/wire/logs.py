"""The services' logs: a JSON object a line, with the job that it concerns."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

_job_id: ContextVar[int | None] = ContextVar("job_id", default=None)


@contextmanager
def about_job(job_id: int) -> Iterator[None]:
    token = _job_id.set(job_id)
    try:
        yield
    finally:
        _job_id.reset(token)


class _Lines(logging.Formatter):
    def __init__(self, for_a_person: bool, board: str | None) -> None:
        super().__init__()
        self._for_a_person = for_a_person
        self._board = board

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        message, job_id = super().format(record), _job_id.get()
        if self._for_a_person:
            parts = time, record.levelname, self._board, job_id and f"job {job_id}:", message
            return " ".join(part for part in parts if part)
        fields = {"time": time, "level": record.levelname.lower(), "logger": record.name}
        about = {"board": self._board, "job_id": job_id}
        known = {name: value for name, value in about.items() if value}
        return json.dumps({**fields, **known, "message": message})


def start_logging(package: str, board: str | None = None) -> None:
    """To standard error: news from `package`, and warnings from all else."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines(sys.stderr.isatty(), board))
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger(package).setLevel(logging.INFO)
