"""The source lines round a finding."""

from collections.abc import Sequence
from functools import cache

from sqlalchemy.orm import Session

from pqfarm.model.results import Finding
from pqfarm.model.text import decode
from pqfarm_orchestrator.records.sources import load_file

Excerpt = list[tuple[int, str]]
"""Lines with their numbers."""

_CONTEXT = 3
_LONGEST_LINE = 300
_MOST_EXCERPTS = 50


def with_excerpts(
    session: Session, source_hash: str, findings: Sequence[Finding]
) -> list[tuple[Finding, Excerpt]]:
    """Problems come before warnings."""

    @cache
    def lines_of(path: str) -> list[bytes]:
        return (load_file(session, source_hash, path) or b"").splitlines()

    ordered = sorted(findings, key=lambda finding: finding.is_warning)
    return [
        (each, _excerpt(lines_of(each.file), each.line))
        if each.file and each.line and index < _MOST_EXCERPTS
        else (each, [])
        for index, each in enumerate(ordered)
    ]


def _excerpt(lines: list[bytes], line: int) -> Excerpt:
    if not 1 <= line <= len(lines):
        return []
    numbers = range(max(1, line - _CONTEXT), min(len(lines), line + _CONTEXT) + 1)
    return [(number, decode(lines[number - 1])[:_LONGEST_LINE]) for number in numbers]
