"""How pages write figures, and what they say of their origin."""

from datetime import UTC, datetime

from pqfarm.model.results import Counter, Source

_CAVEATS = {
    Source.SILICON: "Measured on a physical board.",
    Source.MODEL: "Cycles were counted by a simulator, not measured on a chip.",
    Source.HOST: "Measured on an ordinary computer, where times drift with its load.",
    Source.PUBLISHED: "Measured by others, and not checked by this farm.",
}


def number(value: int | None) -> str:
    return "\N{EN DASH}" if value is None else f"{value:,}"


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def unit(counter: str) -> str:
    return "rdtsc ticks" if counter == Counter.RDTSC else "cycles"


def source_term(source: Source) -> str:
    """On a page, to publish is to make a submission public."""
    return "third-party" if source == Source.PUBLISHED else source


def caveat(source: Source, counter: str) -> str:
    if counter == Counter.NONE:
        return "Run under an emulator, which checks answers and stack but cannot tell time."
    ticks = " Ticks of rdtsc are not core cycles." if counter == Counter.RDTSC else ""
    return _CAVEATS[source] + ticks


def age(moment: datetime) -> str:
    seconds = int((datetime.now(UTC) - moment).total_seconds())
    for name, length in (("d", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= length:
            return f"{seconds // length} {name} ago"
    return "just now"
