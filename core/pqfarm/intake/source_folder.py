"""The files of one implementation, before anything is known of them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property

from pqfarm.intake import c_text
from pqfarm.intake.make_flags import MakeVariables
from pqfarm.intake.upload import NEVER_COMPILED, Upload
from pqfarm.model.errors import BadInput
from pqfarm.model.recipes import RECIPE_FILE, Language
from pqfarm.model.sources import MAX_BYTES, MAX_FILES
from pqfarm.model.text import decode

_CODE = (*c_text.SOURCE_SUFFIXES, ".h", ".hpp", ".inc", ".i")
_LEFT_BEHIND = {
    Language.RUST: ("target",),
    Language.PYTHON: ("venv",),
    Language.EXECUTABLE: ("node_modules",),
}
_PRIMITIVE = re.compile(r"crypto_(?:kem|sign)")


@dataclass
class SourceFolder:
    path: str
    files: dict[str, bytes]
    warnings: list[str] = field(default_factory=list)
    left_out: frozenset[str] = frozenset()
    """Sources that are not compiled, though another may include them."""

    @cached_property
    def code(self) -> dict[str, str]:
        """Each C or assembly file, without its comments."""
        names = (name for name in self.files if is_code(name))
        return {name: c_text.without_comments(decode(self.files[name])) for name in names}

    @cached_property
    def make_variables(self) -> MakeVariables:
        names = ("GNUmakefile", "makefile", "Makefile", "config.mk")
        text = "\n".join(decode(self.files[name]) for name in names if name in self.files)
        return MakeVariables(text)

    @property
    def top_sources(self) -> list[str]:
        sources = (name for name in self.files if name.endswith(c_text.SOURCE_SUFFIXES))
        return sorted(name for name in sources if "/" not in name)

    @property
    def below_primitive(self) -> list[str]:
        """The folders after crypto_kem/ or crypto_sign/: the scheme's, and those within it."""
        parts = self.path.split("/")
        places = [place for place, part in enumerate(parts) if _PRIMITIVE.fullmatch(part)]
        return parts[places[-1] + 1 :] if places else []

    def drop(self, names: Iterable[str]) -> None:
        for name in list(names):
            del self.files[name]
            self.code.pop(name, None)


def read_source_folder(
    upload: Upload, path: str, patterns: Sequence[str] | None, language: Language = Language.C
) -> SourceFolder:
    left_behind = _LEFT_BEHIND.get(language, ())

    def chosen(full_names: Iterable[str]) -> list[str]:
        inside = (
            name.removeprefix(f"{path}/") for name in full_names if name.startswith(f"{path}/")
        )
        inside = (name for name in inside if not matches(name, left_behind))
        return [name for name in inside if patterns is None or matches(name, patterns)]

    if refused := chosen(upload.refused):
        raise BadInput(upload.refused[f"{path}/{refused[0]}"])
    names = chosen(f"{path}/{name}" for name in upload.below(path))
    names = [name for name in names if not name.endswith(NEVER_COMPILED)]
    size = sum(upload.files[f"{path}/{name}"].size for name in names)
    if len(names) > MAX_FILES or size > MAX_BYTES:
        raise BadInput(
            f"It is past the limit of {MAX_FILES} files and {MAX_BYTES >> 20} MiB for one "
            f"implementation. `files` in a {RECIPE_FILE} can say which are needed."
        )
    contents = ((name, upload.read(f"{path}/{name}")) for name in names)
    files = {
        name: content
        for name, content in contents
        if language is Language.EXECUTABLE or not content.startswith(b"\x7fELF")
    }
    warnings = [
        f"The link {name} points to {upload.dangling[f'{path}/{name}']}, which does not exist."
        for name in chosen(upload.dangling)
    ]
    return SourceFolder(path, files, warnings)


def is_code(name: str) -> bool:
    return name.endswith(_CODE)


def matches(name: str, patterns: Iterable[str]) -> bool:
    """A pattern that matches a folder matches all within it. Only `**` crosses a slash."""
    return any(_matches(name.split("/"), pattern) for pattern in patterns)


def _matches(parts: list[str], pattern: str) -> bool:
    head, deep, tail = pattern.partition("**")
    leading = [part for part in head.split("/") if part not in ("", ".")]
    if len(parts) < len(leading) or not all(map(fnmatchcase, parts, leading)):
        return False
    return not deep or fnmatchcase("/" + "/".join(parts[len(leading) :]), f"*{tail}")
