"""Keeps users' text as text in Markdown."""

import re


def as_markdown_text(text: str) -> str:
    """An underscore inside a word means nothing to Markdown, and pqm4's names have many."""
    return re.sub(r"[\\|<>\[\]*`&~$@#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
