"""Picks the kind of library for an implementation's language."""

from dataclasses import fields

from pqfarm.catalogue.targets import Target
from pqfarm.model.jobs import JobOptions
from pqfarm.model.recipes import Language
from pqfarm.model.schemes import Scheme
from pqfarm.model.sources import SourceTree
from pqfarm_agents.build.c.library import Library
from pqfarm_agents.build.languages.python import PythonLibrary
from pqfarm_agents.build.languages.relayed import ExecutableLibrary
from pqfarm_agents.build.languages.rust import RustLibrary

_LIBRARIES: dict[Language, type[Library]] = {
    Language.C: Library,
    Language.RUST: RustLibrary,
    Language.PYTHON: PythonLibrary,
    Language.EXECUTABLE: ExecutableLibrary,
}


def library_for(scheme: Scheme, tree: SourceTree, target: Target, options: JobOptions) -> Library:
    plain = Library.of(scheme, tree, target, options)
    return _LIBRARIES[plain.recipe.language](*(getattr(plain, one.name) for one in fields(plain)))
