"""An author's `pqfarm.toml`, which states whatever cannot be detected."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, Field, StringConstraints

from pqfarm.catalogue.targets import targets
from pqfarm.intake.c_text import SOURCE_SUFFIXES
from pqfarm.intake.folders import checkout_of
from pqfarm.intake.source_folder import SourceFolder, matches
from pqfarm.model.base import invalid_as_bad_input
from pqfarm.model.errors import BadInput, unknown_name
from pqfarm.model.implementations import ImplementationName
from pqfarm.model.recipes import RECIPE_FILE, Compilation, InnerPath, Recipe, require_version
from pqfarm.model.schemes import Kind
from pqfarm.model.toml_files import parse_toml, read_toml

_MAX_BYTES = 256_000
_DEFINING_KEYS = {"api", "sources", "folder", "language"}
_Line = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f]*$", max_length=1_000)]


class Statement(Recipe):
    """About one implementation. A key that is left out is detected."""

    name: ImplementationName | None = None
    scheme: str | None = None
    kind: Kind | None = None
    licence: _Line | None = Field(default=None, validation_alias=AliasChoices("licence", "license"))
    credit: _Line | None = None
    folder: InnerPath = "."
    """That the other paths start from."""
    files: tuple[InnerPath, ...] | None = Field(default=None, max_length=200)
    """Those to take in. The default is all."""

    def sources_in(self, folder: SourceFolder) -> list[str]:
        return list(_listed(self, folder).sources or ())

    def over(self, detected: Recipe, folder: SourceFolder) -> Recipe:
        stated = {
            key: getattr(self, key) for key in self.model_fields_set & set(Recipe.model_fields)
        }
        stated["defines"] = detected.defines | self.defines
        stated["api"] = detected.api or self.api
        stated["on"] = detected.on | {name: _listed(one, folder) for name, one in self.on.items()}
        if self.sources is not None:
            stated["sources"] = _listed(self, folder).sources
        return detected.model_copy(update=stated)


@dataclass(frozen=True)
class ProjectFile:
    statements: tuple[Statement, ...]
    defines_implementations: bool
    """If not, its one statement holds for whatever is found in and below its folder."""


def parse_project_file(content: bytes) -> ProjectFile:
    if len(content) > _MAX_BYTES:
        raise BadInput(f"{RECIPE_FILE} is past the limit of {_MAX_BYTES:,} bytes.")
    shared = parse_toml(content, RECIPE_FILE)
    require_version(shared.pop("version", None), RECIPE_FILE)
    shared.pop("gate", None)
    tables = shared.pop("implementations", [])
    if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
        raise BadInput(f"In {RECIPE_FILE}, start each implementation with [[implementations]].")
    with invalid_as_bad_input(f"{RECIPE_FILE} is not valid"):
        statements = tuple(Statement(**_merged(shared, table)) for table in tables or [{}])
    for statement in statements:
        _require_known_targets(statement)
    return ProjectFile(statements, bool(tables or shared.keys() & _DEFINING_KEYS))


def gate_table(folder: Path) -> dict[str, Any]:
    """From the nearest project file at or above `folder`, within its checkout."""
    folder = folder.resolve()
    checkout = checkout_of(folder)
    for path in (one / RECIPE_FILE for one in (folder, *folder.parents)):
        if path.is_relative_to(checkout) and path.is_file():
            table = read_toml(path).get("gate", {})
            if not isinstance(table, dict):
                raise BadInput(f"In {path}, `gate` must be a table: [gate].")
            return table
    return {}


def _require_known_targets(statement: Statement) -> None:
    """A slip would otherwise skip every job, or leave flags out, without a word."""
    architectures = {target.toolchain.architecture for target in targets().values()}
    ids = set(targets())
    for names, known in ((statement.targets, ids), (statement.on, ids | architectures)):
        if strays := sorted(set(names) - known):
            mistake = unknown_name("target", strays[0], sorted(known))
            raise BadInput(f"{RECIPE_FILE} is not valid. {mistake}")


def _merged(shared: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    merged = shared | own
    for key in shared.keys() & own.keys():
        if isinstance(shared[key], dict) and isinstance(own[key], dict):
            merged[key] = _merged(shared[key], own[key])
    return merged


def _listed(compilation: Compilation, folder: SourceFolder) -> Compilation:
    """With each pattern replaced by the sources that it matches."""
    if compilation.sources is None:
        return compilation
    compilable = [name for name in sorted(folder.code) if name.endswith(SOURCE_SUFFIXES)]
    sources: list[str] = []
    for pattern in compilation.sources:
        found = (
            [pattern]
            if pattern in compilable
            else [name for name in compilable if matches(name, [pattern])]
        )
        if not found:
            raise BadInput(f"In {RECIPE_FILE}, the source {pattern} matches no .c, .s or .S file.")
        sources += found
    return compilation.model_copy(update={"sources": tuple(dict.fromkeys(sources))})
