"""What is wrong with a field, in plain words in place of pydantic's."""

from pydantic_core import ErrorDetails

SLUG = r"^[a-z0-9][a-z0-9._+-]*$"
SHA256 = r"^[0-9a-f]{64}$"
ONE_LINE = r"^[^\x00-\x1f\x7f]+$"
BRANCH = r"^[^\x00-\x20\x7f]+$"

_PATTERNS = {
    SLUG: "may have only lower-case letters, digits and . _ + -, and starts with a letter or digit",
    SHA256: "must be a SHA-256 hash, in 64 lower-case hex digits",
    ONE_LINE: "must be one line of text",
    BRANCH: "must be a branch's name, which has no space",
}
_REASONS = {
    "missing": "is missing",
    "extra_forbidden": "is not a known name",
    "enum": "must be {expected}",
    "literal_error": "must be {expected}",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "string_too_short": "is too short: the fewest characters allowed are {min_length}",
    "string_too_long": "is too long: the most characters allowed are {max_length}",
    "too_short": "has too few items: the fewest allowed are {min_length}",
    "too_long": "has too many items: the most allowed are {max_length}",
    "json_invalid": "is not JSON: {error}",
    "finite_number": "must be a number",
}
_TYPES = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "text",
    "url": "a web address",
    **dict.fromkeys(("list", "tuple"), "a list"),
    **dict.fromkeys(("dict", "model"), "a table of names and values"),
}


def plain_reason(problem: ErrorDetails) -> str:
    """It follows the field's name, unless one of our own validators wrote it."""
    kind, facts = problem["type"], problem.get("ctx", {})
    if kind == "string_pattern_mismatch":
        unusual = f"cannot be {str(problem['input'])[:80]!r}: a character or its form is wrong"
        return _PATTERNS.get(facts["pattern"], unusual)
    if kind in _REASONS:
        return _REASONS[kind].format_map(facts)
    if expected := _TYPES.get(kind.partition("_")[0]):
        return f"must be {expected}"
    return problem["msg"].removeprefix("Value error, ")
