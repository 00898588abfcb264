"""Licences, which are SPDX expressions, and the terms of implementations that are sent together."""

from collections.abc import Iterable

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

MAX_LICENCE = 200
MAX_CREDIT = 2_000


def as_spdx(text: str | None) -> str | None:
    """As SPDX spells it. None if it is no licence expression."""
    try:
        return canonicalize_license_expression(text or "")
    except InvalidLicenseExpression:
        return None


def require_spdx(text: str) -> str:
    if expression := as_spdx(text):
        return expression
    raise ValueError(
        f"{text!r} is not an SPDX id or expression, such as MIT or Apache-2.0 OR MIT. "
        "For terms that SPDX does not list, write LicenseRef-NAME"
    )


def joint_licence(licences: Iterable[str | None]) -> str | None:
    """None unless each has one, since the whole cannot be offered on the terms of a part."""
    listed = [*map(as_spdx, licences)]
    if not all(listed):
        return None
    distinct = _distinct(listed)
    if len(distinct) > 1:
        distinct = [f"({each})" if " OR " in each else each for each in distinct]
    joint = " AND ".join(distinct)
    return joint if 0 < len(joint) <= MAX_LICENCE else None


def joint_credit(credits: Iterable[str | None]) -> str | None:
    joint = "; ".join(_distinct(credits))
    return (joint if len(joint) <= MAX_CREDIT else joint[: MAX_CREDIT - 1] + "…") or None


def _distinct(texts: Iterable[str | None]) -> list[str]:
    printable = ("".join(c if c.isprintable() else " " for c in text or "") for text in texts)
    return list(dict.fromkeys(" ".join(words) for text in printable if (words := text.split())))
