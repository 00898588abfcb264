"""What never ran, gathered by function for the terminal and the job's page."""

from dataclasses import dataclass, field

from pqfarm.model.coverage import Coverage, MissedDirection, MissedLine, SourcePlace


@dataclass
class Gap:
    function: str
    file: str | None
    lines: list[MissedLine] = field(default_factory=list)
    directions: list[MissedDirection] = field(default_factory=list)

    @property
    def instructions(self) -> int:
        return sum(one.instructions for one in self.lines)

    @property
    def never_ran(self) -> str:
        """Such as "5 instructions at lines 7-9, 14"."""
        if not self.lines:
            return ""
        count = f"{self.instructions:,} instruction{'s' * (self.instructions != 1)}"
        numbers = sorted({one.line for one in self.lines if one.line})
        return f"{count} at line{'s' * (len(numbers) > 1)} {_ranges(numbers)}" if numbers else count

    @property
    def one_way(self) -> list[str]:
        return [one.words + (f" at line {one.line}" if one.line else "") for one in self.directions]


def gaps(coverage: Coverage) -> list[Gap]:
    """The largest first."""
    found: dict[tuple[str, str | None], Gap] = {}

    def gap_at(place: SourcePlace) -> Gap:
        return found.setdefault((place.function, place.file), Gap(place.function, place.file))

    for line in coverage.missed:
        gap_at(line).lines.append(line)
    for direction in coverage.missed_directions:
        gap_at(direction).directions.append(direction)
    return sorted(found.values(), key=lambda gap: (-gap.instructions, -len(gap.directions)))


def _ranges(numbers: list[int]) -> str:
    present = set(numbers)
    firsts = (number for number in numbers if number - 1 not in present)
    lasts = (number for number in numbers if number + 1 not in present)
    spans = zip(firsts, lasts, strict=True)
    return ", ".join(f"{first}-{last}" if first < last else str(first) for first, last in spans)
