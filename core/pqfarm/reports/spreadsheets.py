"""CSV as spreadsheets read it, and as they save it."""

import csv
import io
import re
from collections.abc import Iterable
from decimal import Decimal

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_GROUPED = re.compile(
    r"\d{1,3}(?P<mark>[,.'\u2019 ])(?:\d{2,3}(?P=mark))*\d{3}(?:(?!(?P=mark))[.,]0+)?"
)
_PLAIN = re.compile(r"(\d+)(?:[.,]0*)?")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?e\+?\d{1,2}", re.I)


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def _as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    dangerous = isinstance(cell, str) and cell.lstrip(" '").startswith(_FORMULA_STARTS)
    return f"'{cell}" if dangerous else cell


def original_text(cell: str) -> str:
    """Undoes what `to_csv` does."""
    guarded = cell.startswith("'") and cell.lstrip(" '").startswith(_FORMULA_STARTS)
    return cell[1:] if guarded else cell


def whole_number(cell: str) -> int:
    """Of any locale. Counts have no fraction, so a mark before three digits groups thousands."""
    cell = " ".join(cell.split()).removeprefix("'")
    if grouped := _GROUPED.fullmatch(cell):
        return int(re.split(r"\D", cell.replace(grouped["mark"], ""))[0])
    if plain := _PLAIN.fullmatch(cell):
        return int(plain[1])
    if _SCIENTIFIC.fullmatch(cell):
        number = Decimal(cell.replace(",", "."))
        exponent = number.as_tuple().exponent
        if isinstance(exponent, int) and exponent <= 0 and number == int(number):
            return int(number)
        raise ValueError("has been rounded; format the column as a number and save it again")
    raise ValueError("is not a whole number")


def percentage(cell: str) -> float:
    if number := re.fullmatch(r"'?(\d+[.,]?\d*|[.,]\d+)\s*%?", cell):
        return float(number[1].replace(",", "."))
    raise ValueError("is not a percentage")
