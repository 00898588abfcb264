"""Reads a file of vectors, of either format, and takes from it what concerns a scheme."""

from dataclasses import dataclass, field
from pathlib import Path

from pqfarm.model.errors import BadInput, reading
from pqfarm.model.rsp import read_records
from pqfarm.model.schemes import SIZE_OF_FIELD, Scheme
from pqfarm.model.vectors import Record, SingleCall, VectorSet
from pqfarm.vectors import acvp_calls, text
from pqfarm.vectors.acvp import read_tests

_WHOLE, _PROMPT, _RESULTS = "internalProjection", "prompt", "expectedResults"


@dataclass(frozen=True)
class VectorFile:
    name: str
    records: tuple[Record, ...] = ()
    calls: dict[str, list[SingleCall]] = field(default_factory=dict)
    """By the id of their scheme."""

    @property
    def is_request(self) -> bool:
        return bool(self.records) and not self.records[0].answers

    def for_scheme(self, scheme: Scheme) -> VectorSet:
        if self.records:
            self._require_fit(self.records[0], scheme)
            return VectorSet(name=self.name, records=self.records)
        if scheme.id not in self.calls:
            held = ", ".join(self.calls)
            raise BadInput(f"{self.name} has no case for {scheme.id}. It tests {held}.")
        return VectorSet(name=self.name, calls=tuple(self.calls[scheme.id]))

    def _require_fit(self, record: Record, scheme: Scheme) -> None:
        if (kind := record.kind) is not scheme.kind:
            raise BadInput(f"{self.name} is for a {kind}, and {scheme.id} is a {scheme.kind}.")
        for name, value in record.answers.items():
            size = getattr(scheme.sizes, SIZE_OF_FIELD.get(name, ""), None)
            if size and size != len(value):
                raise BadInput(
                    f"{self.name} is for another scheme: its {name} has {len(value):,} bytes, "
                    f"and that of {scheme.id} has {size:,}."
                )


def read_vectors(contents: dict[str, bytes]) -> VectorFile:
    """`contents` holds one file by name, or an ACVP prompt and its results."""
    texts = {name: text.as_text(content, name) for name, content in contents.items()}
    name, first = next(iter(texts.items()))
    if not (_is_json(first) or ".json" in name.lower()):
        return VectorFile(name, records=read_records(first, name))
    calls: dict[str, list[SingleCall]] = {}
    for test in read_tests(texts):
        calls.setdefault(acvp_calls.parameter_set(test), []).append(acvp_calls.as_call(test))
    if not calls:
        raise BadInput(f"{name} has no tests.")
    return VectorFile(name, calls=calls)


def read_vector_file(path: Path) -> VectorFile:
    return read_vectors(read_contents(path))


def read_contents(path: Path) -> dict[str, bytes]:
    """`path` may also be the folder of an ACVP test, or either half of a pair."""
    with reading(path):
        paths = _with_other_half(_within(path) if path.is_dir() else path)
        return {one.name: _read(one) for one in paths}


def _is_json(content: str) -> bool:
    """A `.rsp` may open with a heading in square brackets."""
    return content.lstrip("[ \t\r\n").startswith("{")


def _read(path: Path) -> bytes:
    with path.open("rb") as stream:
        too_large = path.stat().st_size > text.MAX_BYTES
        content = b"" if too_large else stream.read(text.MAX_BYTES + 1)
    if too_large or len(content) > text.MAX_BYTES:
        raise text.too_large(path.name)
    return content


def _within(folder: Path) -> Path:
    for stem in (_WHOLE, _PROMPT):
        if found := sorted(folder.glob(f"{stem}.json*")):
            return found[0]
    raise BadInput(f"{folder} is a folder with no {_WHOLE}.json or {_PROMPT}.json. Name a file.")


def _with_other_half(path: Path) -> list[Path]:
    """The halves may be compressed differently, and their names may share a beginning."""
    for mine, other in ((_PROMPT, _RESULTS), (_RESULTS, _PROMPT)):
        before, found, _ = path.name.partition(f"{mine}.json")
        if found:
            wanted = f"{before}{other}.json"
            halves = sorted(one for one in path.parent.iterdir() if one.name.startswith(wanted))
            return [path, *halves[:1]] if mine == _PROMPT else [*halves[:1], path]
    return [path]
