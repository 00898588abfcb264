"""From bytes to text, however an editor or a spreadsheet saved it."""

import logging

from bs4.dammit import UnicodeDammit

# It takes an empty file for one that it could not decode, and says so.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(content: bytes) -> str:
    """By its byte-order mark, or else in the first encoding that fits. The last always does."""
    reading = UnicodeDammit(content, user_encodings=("utf-8", "cp1252", "latin-1"))
    return reading.unicode_markup or ""
