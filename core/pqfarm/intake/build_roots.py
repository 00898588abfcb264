"""Which folders of an upload have a build system to ask, and which are read as they are."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pqfarm.intake.builds import BUILD_FILES, BuildSystem
from pqfarm.intake.c_text import SOURCE_SUFFIXES
from pqfarm.intake.liboqs_meta import LiboqsFiles
from pqfarm.intake.project_file import Statement
from pqfarm.intake.upload import FOR_TESTS, Upload, folders_above
from pqfarm.model.recipes import Language, Layout

_COLLECTED = re.compile(r"(?:(.*)/)?crypto_(?:kem|sign)/[^/]+/.+")
_NIST_FOLDER = re.compile(r"_implementations?(/|$)", re.I)
_PQCLEAN_SIZE = re.compile(rb"define PQCLEAN_\w+_CRYPTO_BYTES")
LIBRARY_OF_2018 = re.compile(rb"^libpqm4\.a[ \t]*:", re.M)
_MAKES_KEYS = re.compile(rb"key_?(pair|gen)|gen(erate)?_?key", re.I)
_ASIDE = re.compile(r"(^|/)(docs?|third.?party|vendor|external|proofs?|integration)(/|$)", re.I)
_SUPERCOP_MARKERS = ("architectures", "implementors", "goal-constbranch", "goal-constindex")


@dataclass(frozen=True)
class Place:
    """A folder that may hold an implementation, with what its author states of it."""

    path: str
    stated: Statement
    is_defined: bool = False
    """A pqfarm.toml says that it is one."""


def is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def is_nist_package(folder: str) -> bool:
    return _NIST_FOLDER.search(folder) is not None


def is_filed(folder: str) -> bool:
    """In a collection or a NIST package, where each parameter set has a folder."""
    return is_nist_package(folder) or _COLLECTED.match(folder) is not None


def is_of_2018(upload: Upload, folder: str) -> bool:
    path = f"{folder}/Makefile"
    return path in upload.files and bool(LIBRARY_OF_2018.search(upload.read(path)))


class BuildRoots:
    """The folders of pqm4, PQClean and SUPERCOP follow rules, and no script is run for them."""

    def __init__(self, upload: Upload, places: Sequence[Place]) -> None:
        self._upload, self._places = upload, places
        self._settled = [place.path for place in places if self._is_settled(place)]
        self._systems: dict[str, list[BuildSystem]] = {}
        for name, system in BUILD_FILES.items():
            for folder in upload.named(name):
                self._systems.setdefault(folder, []).append(system)

    def __bool__(self) -> bool:
        return bool(self.first() or any(map(self.own_of, self._places)))

    def systems_in(self, folder: str) -> tuple[BuildSystem, ...]:
        last_resort = [BuildSystem.LIBOQS] * (folder == self._upload.top and self._has_liboqs_files)
        return tuple(dict.fromkeys([*self._systems.get(folder, ()), *last_resort]))

    def first(self) -> list[str]:
        """The topmost. Where one of them builds no scheme, those below it come next."""
        return list(_topmost(self._open))

    def below(self, folder: str) -> list[str]:
        return list(_topmost(one for one in self._open if one != folder and is_within(one, folder)))

    def own_of(self, place: Place) -> str | None:
        """The folder itself, if it has build files to ask."""
        has_own = place.path in self._systems and place.path not in self._settled
        return place.path if has_own else None

    def is_settled(self, place: Place) -> bool:
        return place.path in self._settled

    @cached_property
    def _open(self) -> list[str]:
        if any(place.is_defined for place in self._places):
            return []
        filed = (one.path for one in self._places if not is_nist_package(one.path))
        collections = {found[1] or "" for one in filed if (found := _COLLECTED.match(one))}
        closed = {*collections, *self._settled}
        folders = [
            one
            for one in sorted(self._systems)
            if closed.isdisjoint((one, *folders_above(one), ""))
            and not FOR_TESTS.search(self._upload.within(one))
            and not _ASIDE.search(self._upload.within(one))
        ]
        if not folders and not self._settled and self._has_liboqs_files:
            folders = [self._upload.top]
        if not (folders and self._mentions_keys(self._upload.top)):
            return []
        return list(filter(self._mentions_keys, folders)) or folders

    @cached_property
    def _has_liboqs_files(self) -> bool:
        sets = LiboqsFiles(self._upload).parameter_sets
        return any(part.sources for one in sets for part in one.parts)

    def _mentions_keys(self, folder: str) -> bool:
        names = (
            one for one in self._upload.below(folder) if one.endswith((*SOURCE_SUFFIXES, ".in"))
        )
        return any(_MAKES_KEYS.search(self._upload.read(f"{folder}/{one}")) for one in names)

    def _is_settled(self, place: Place) -> bool:
        stated, path, files = place.stated, place.path, self._upload.files
        if stated.sources is not None or stated.language is not Language.C:
            return True
        if "layout" in stated.model_fields_set:
            return stated.layout in (Layout.PQM4, Layout.PQCLEAN, Layout.SUPERCOP)
        if is_of_2018(self._upload, path) or is_nist_package(path):
            return False
        if _COLLECTED.match(path) or any(f"{path}/{one}" in files for one in _SUPERCOP_MARKERS):
            return True
        return f"{path}/api.h" in files and bool(
            _PQCLEAN_SIZE.search(self._upload.read(f"{path}/api.h"))
        )


def _topmost(folders: Iterable[str]) -> Iterator[str]:
    seen: set[str] = set()
    for folder in sorted(folders, key=lambda one: one.split("/")):
        if seen.isdisjoint(folders_above(folder)):
            seen.add(folder)
            yield folder
