"""NIST's known-answer files: a `.req` lists seeds, and a `.rsp` adds the answers."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pqfarm.model import kat_records
from pqfarm.model.errors import BadInput
from pqfarm.model.vectors import MAX_MESSAGE_BYTES, Record

_SEED_BYTES = 48
_KEM_ANSWERS = ("pk", "sk", "ct", "ss")
_SIGNATURE_ANSWERS = ("pk", "sk", "sm")
_FIELDS = ("count", "seed", "mlen", "msg", "pk", "sk", "ct", "ss", "smlen", "sm")
_BLANKS = re.compile(r"[\s\ufeff\u200b\x1a]+")


class _Broken(Exception):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


@dataclass(frozen=True)
class _Value:
    line: int
    text: str


_Fields = dict[str, _Value]


def read_records(text: str, name: str) -> tuple[Record, ...]:
    records: list[Record] = []
    try:
        for fields in _split(text):
            records.append(_record(fields))
            _require_same_form(records[0], records[-1], fields["count"].line)
    except _Broken as error:
        raise BadInput(f"{name}, {error}.") from None
    if not records:
        raise BadInput(f"{name} has no records. Each starts with a line such as `count = 0`.")
    return tuple(records)


def response_text(algorithm: str, records: Iterable[Record]) -> str:
    """As NIST's PQCgenKAT programs write it."""
    texts = (kat_records.record_text(one, one.answers) for one in records)
    return "".join(f"{text}\n" for text in (f"# {algorithm}\n", *texts))


def _split(text: str) -> Iterator[_Fields]:
    fields: _Fields = {}
    for number, whole_line in enumerate(re.split(r"\r*\n|\r", text), start=1):
        line = _BLANKS.sub("", whole_line.partition("#")[0])
        if not line or (line.startswith("[") and line.endswith("]")):
            continue
        name, equals, value = line.lower().partition("=")
        if not equals:
            raise _Broken(number, f"expected `name = value`, and found {whole_line[:30]!r}")
        if name not in _FIELDS:
            raise _Broken(number, f"the field {name[:30]!r} is not one of {', '.join(_FIELDS)}")
        if name == "count" and fields:
            yield fields
            fields = {}
        if name != "count" and not fields:
            raise _Broken(number, f"a record starts with `count`, and not with `{name}`")
        if name in fields:
            raise _Broken(number, f"a second `{name}` in one record; is a `count` missing?")
        fields[name] = _Value(number, value)
    if fields:
        yield fields


def _record(fields: _Fields) -> Record:
    count = _number(fields, "count")
    given = {name: value for name, value in fields.items() if value.text or name == "count"}
    seed = _bytes(given, "seed")
    if len(seed) != _SEED_BYTES:
        raise _Broken(given["seed"].line, f"`seed` has {len(seed)} bytes, and not {_SEED_BYTES}")
    is_signature = not fields.keys().isdisjoint(("mlen", "msg", "smlen", "sm"))
    if is_signature and (stray := fields.get("ct") or fields.get("ss")):
        raise _Broken(stray.line, "a field of a KEM, in a record of a signature scheme")
    message = _message(given) if is_signature else None
    wanted = _SIGNATURE_ANSWERS if is_signature else _KEM_ANSWERS
    answers = {name: _bytes(given, name) for name in wanted} if given.keys() & set(wanted) else {}
    if "sm" in answers:
        _require_length(given, "smlen", answers["sm"])
    return Record(count=count, seed=seed, message=message, answers=answers)


def _message(fields: _Fields) -> bytes:
    # NIST's generator writes an empty string as 00.
    looks_empty = "msg" not in fields or fields["msg"].text == "00"
    if looks_empty and "mlen" in fields and _number(fields, "mlen") == 0:
        return b""
    message = _bytes(fields, "msg")
    _require_length(fields, "mlen", message)
    if len(message) > MAX_MESSAGE_BYTES:
        raise _Broken(fields["msg"].line, f"`msg` is past the limit of {MAX_MESSAGE_BYTES:,} bytes")
    return message


def _require_length(fields: _Fields, name: str, value: bytes) -> None:
    if name in fields and (stated := _number(fields, name)) != len(value):
        raise _Broken(fields[name].line, f"`{name}` is {stated}, but {len(value)} bytes are given")


def _require_same_form(first: Record, record: Record, line: int) -> None:
    if first.kind is not record.kind:
        raise _Broken(line, "one record has a message and another has none; is the file cut short?")
    if bool(first.answers) != bool(record.answers):
        raise _Broken(line, "one record has answers and another has none; is the file cut short?")
    for name in ("pk", "sk", "ct", "ss"):
        size, usual = len(record.answers.get(name, b"")), len(first.answers.get(name, b""))
        if size != usual:
            raise _Broken(line, f"this record's `{name}` has {size} bytes, and the first's {usual}")


def _number(fields: _Fields, name: str) -> int:
    value = fields[name]
    if not re.fullmatch(r"[0-9]{1,9}", value.text):
        raise _Broken(value.line, f"`{name}` must be a whole number, and is {value.text[:30]!r}")
    return int(value.text)


def _bytes(fields: _Fields, name: str) -> bytes:
    if name not in fields:
        raise _Broken(fields["count"].line, f"the record that starts here has no `{name}`")
    value = fields[name]
    digits = value.text.removeprefix("0x")
    if stray := re.search(r"[^0-9a-f]", digits):
        raise _Broken(value.line, f"`{name}` has {stray[0]!r}, which is not a hexadecimal digit")
    if len(digits) % 2:
        raise _Broken(value.line, f"`{name}` has an odd number of digits; is it cut short?")
    return bytes.fromhex(digits)
