"""The farm's own terms, each with the sentence that explains it."""

import tomllib
from pathlib import Path

BY_TOPIC: dict[str, dict[str, str]] = tomllib.loads(
    Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
)
MEANINGS = {term: meaning for terms in BY_TOPIC.values() for term, meaning in terms.items()}
