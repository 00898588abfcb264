"""Finds every implementation in a folder, an archive or the files of a form."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import ValidationError

from pqfarm.catalogue.unknown_schemes import chosen_scheme, known_kind
from pqfarm.intake.archives import unpack
from pqfarm.intake.entries import Entries
from pqfarm.intake.examination import Examiner, NotAnImplementation
from pqfarm.intake.folders import read_checkout
from pqfarm.intake.limits import MAX_IMPLEMENTATIONS, MAX_TAKEN_BYTES
from pqfarm.intake.project_file import ProjectFile, Statement, parse_project_file
from pqfarm.intake.scheme_choice import fits
from pqfarm.intake.upload import File, Upload, folders_above
from pqfarm.model.base import Model, describe_invalid
from pqfarm.model.errors import BadInput, reading
from pqfarm.model.implementations import name_from_path
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.recipes import RECIPE_FILE

_OTHER_PRIMITIVE = re.compile(
    r"(^|/)crypto_(aead|auth|box|core|decode|dh|encode|encrypt|hash\w*|onetimeauth|rng"
    r"|scalarmult|secretbox|sort|stream|verify|xof)/"
)


class Unusable(Model):
    """A folder that looks like an implementation, and cannot be taken in."""

    path: str
    reason: str


class Intake(Model):
    implementations: tuple[LoadedImplementation, ...]
    unusable: tuple[Unusable, ...] = ()


def inspect_archive(content: bytes, name: str, scheme: str | None = None) -> Intake:
    return _inspect(unpack(content, name), scheme)


def inspect_files(files: Mapping[str, bytes], scheme: str | None = None) -> Intake:
    entries = Entries("the upload")
    for name, content in files.items():
        entries.add_file(name, len(content), File.holding(content).read)
    return _inspect(entries.as_upload("upload"), scheme)


def inspect_folder(folder: Path, scheme: str | None = None) -> Intake:
    with reading(folder):
        return _inspect(read_checkout(folder), scheme)


def _inspect(upload: Upload, scheme: str | None) -> Intake:
    """`scheme` names that of a sole implementation, and chooses among several."""
    kind = known_kind(scheme)
    places = list(_places(upload))
    if len(places) > MAX_IMPLEMENTATIONS:
        raise BadInput(f"It is past the limit of {MAX_IMPLEMENTATIONS:,} implementations.")
    examiner, found, unusable, taken = Examiner(upload), [], [], 0
    for path, stated in places:
        shown = upload.within(path)
        try:
            found.append(examiner.examine(path, stated, kind if len(places) == 1 else None))
            taken += sum(map(len, found[-1].tree.files.values()))
        except ValidationError as error:
            unusable.append(Unusable(path=shown, reason=f"{describe_invalid(error)}."))
        except BadInput as error:
            if len(places) == 1 or not isinstance(error, NotAnImplementation):
                unusable.append(Unusable(path=shown, reason=str(error)))
        if taken > MAX_TAKEN_BYTES:
            raise BadInput(f"Its sources are past the limit of {MAX_TAKEN_BYTES >> 20} MiB in all.")
    if not found:
        raise _nothing_usable(upload, unusable)
    detected = found if scheme is None else _of_scheme(found, scheme)
    return Intake(implementations=tuple(_told_apart(detected)), unusable=tuple(unusable))


def _places(upload: Upload) -> Iterator[tuple[str, Statement]]:
    """Each folder to examine, with what its author states of it."""
    projects: dict[str, ProjectFile] = {}
    for folder in (*folders_above(upload.top), *upload.named(RECIPE_FILE)):
        if (path := f"{folder}/{RECIPE_FILE}") in upload.files:
            projects[folder] = parse_project_file(upload.read(path))
    claimed = set()
    for folder, project in projects.items():
        for stated in project.statements if project.defines_implementations else ():
            path = posixpath.normpath(f"{folder}/{stated.folder}")
            if f"{path}/".startswith(f"{upload.top}/"):
                if not upload.below(path):
                    raise BadInput(f"In {RECIPE_FILE}, the folder {stated.folder} has no files.")
                claimed.add(path)
                yield path, stated
    for path in sorted(upload.named("api.h")):
        lineage = [path, *folders_above(path)]
        if claimed.isdisjoint(lineage) and not _OTHER_PRIMITIVE.search(path):
            claimed.add(path)
            above = (projects[folder] for folder in lineage if folder in projects)
            general = (one.statements[0] for one in above if not one.defines_implementations)
            yield path, next(general, Statement())


def _of_scheme(found: list[LoadedImplementation], typed: str) -> list[LoadedImplementation]:
    surely, perhaps = [], []
    for one in found:
        scheme = chosen_scheme(typed, one.kind)
        renamed = one.model_copy(update={"identified": scheme, "candidates": ()})
        is_open = one.identified is None or not one.identified.is_known
        is_new = not scheme.is_known and one.identified is None
        if len(found) == 1 or is_new or scheme == one.identified or scheme.id in one.candidates:
            surely.append(renamed)
        elif is_open and scheme.kind is one.kind and fits(scheme, one.sizes):
            perhaps.append(renamed)
    if not (surely or perhaps):
        raise BadInput(f"None of its {len(found)} implementations is of {typed}.")
    return surely or perhaps


def _told_apart(implementations: list[LoadedImplementation]) -> Iterator[LoadedImplementation]:
    """Namesakes, such as pqm4's and mupq's `ref`, each get a part of their path."""
    counts = Counter(one.title for one in implementations if one.identified)
    for one in implementations:
        if one.identified and one.path and counts[one.title] > 1:
            name = name_from_path(one.path) or one.name
            yield one.model_copy(update={"name": name, "name_is_stated": False})
        else:
            yield one


def _nothing_usable(upload: Upload, unusable: list[Unusable]) -> BadInput:
    title = upload.top.rpartition("/")[2]
    if unusable:
        return BadInput(f"Cannot use {unusable[0].path or title}. {unusable[0].reason}")
    for path, reason in upload.refused.items():
        if path.endswith("/api.h") or path == upload.top:
            return BadInput(reason)
    for path, target in upload.dangling.items():
        if path.endswith("/api.h"):
            return BadInput(f"In {title}, api.h is a link to {target}, which does not exist.")
    return BadInput(
        f"{title} holds no implementation: no folder in it has the api.h of a KEM or a signature "
        f"scheme. A {RECIPE_FILE} can describe any other layout."
    )
