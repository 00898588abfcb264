"""What a job never ran, and the secrets that its operations left, as lines for the terminal."""

from pqfarm.model.results import Effort, JobResult, Verdict
from pqfarm.reports.coverage import gaps

_FUNCTIONS = 8
_LONGEST_LINE = 200
_RESIDUES = 3


def coverage_text(result: JobResult) -> str:
    """A quick run leaves so much out that only its totals are worth showing."""
    if not (coverage := result.coverage) or result.verdict is not Verdict.PASS:
        return ""
    lines = [f"coverage: {coverage.summary}"]
    found = [] if result.effort is Effort.QUICK else gaps(coverage)
    for gap in found[:_FUNCTIONS]:
        parts = [*([f"never ran {gap.never_ran}"] if gap.lines else []), *gap.one_way]
        line = f"  {gap.function}{f', {gap.file}' if gap.file else ''}: {'; '.join(parts)}"
        lines.append(line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}...")
    if rest := len(found[_FUNCTIONS:]):
        lines.append(f"  and {rest} more, which --json lists")
    return "\n".join(lines)


def residue_text(result: JobResult) -> str:
    lines = []
    for operation in dict.fromkeys(one.operation for one in result.secrets_left):
        left = [one for one in result.secrets_left if one.operation is operation]
        named = [f"{one.secret_bytes:,} by {one.function} ({one.memory})" for one in left]
        rest = f", and {len(left) - _RESIDUES} more" if len(left) > _RESIDUES else ""
        lines.append(f"secret bytes left after {operation}: {', '.join(named[:_RESIDUES])}{rest}")
    return "\n".join(lines)
