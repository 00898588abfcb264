"""The farm's own terms, each with the sentence that explains it."""

import re
import tomllib
from pathlib import Path

from markupsafe import Markup

BY_TOPIC: dict[str, dict[str, str]] = tomllib.loads(
    Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
)
MEANINGS = {term: meaning for terms in BY_TOPIC.values() for term, meaning in terms.items()}
_IN_DESCRIPTIONS = re.compile(r"\b(timing model|epoch|total RAM|peak memory|code size)\b")


def term(name: str, text: str | None = None) -> Markup:
    link = Markup('<a class="term" href="/glossary#{}" title="{}">{}</a>')
    return link.format(name.replace(" ", "-"), MEANINGS[name], text or name)


def with_terms(text: str) -> Markup:
    """Explains the terms in a description that was not written for a page."""
    pieces = _IN_DESCRIPTIONS.split(text)
    return Markup().join(term(piece) if at % 2 else piece for at, piece in enumerate(pieces))
