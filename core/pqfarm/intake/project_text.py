"""Writes what was detected as a `pqfarm.toml`, with a comment on each key."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Any

import tomli_w

from pqfarm.catalogue.unknown_schemes import NEW
from pqfarm.intake.c_text import SOURCE_SUFFIXES
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.recipes import RECIPE_FILE, RECIPE_VERSION, Language, Linking, Recipe

_HEADING = """\
# Written by `pqfarm init`, from what it detected. Edit what is wrong.
# Every key but `version` may be deleted, and is then detected again.
"""
_COMMENTS = {
    "folder": "Where the other paths start.",
    "name": "Of the implementation.",
    "scheme": "`pqfarm schemes` lists the known ones. Any other is new:NAME, with a `kind`.",
    "files": "What is taken in.",
    "build_options": "For the build system, which is asked unless `sources` are listed.",
    "sources": "What is compiled. Patterns may be used.",
    "include_folders": "As with -I.",
    "flags": "Those that shape the code. The farm chooses the optimisation.",
    "layout": "Decides which headers and macros the code finds waiting.",
    "link": "Only what the API reaches counts, and the farm supplies `randombytes`.",
    "prefix": "Of the functions and sizes in api.h.",
    "headers": "Read before api.h.",
    "architectures": "It is skipped on any other.",
    "defines": "As with -D.",
    "groups": "More settings for some sources. The API's header is read with the first group's.",
    "api": "How each call is made, as C.",
    "on": "For one architecture. `sources` and `groups` replace the general ones; the rest adds.",
    "expected": "The SHA-256 of its own known answers.",
}
_KEY = re.compile(r"\[*(?:implementations\.)?(\w+)")


def project_text(found: Sequence[LoadedImplementation]) -> str:
    explained: set[str] = set()
    lines = [f"{_HEADING}version = {RECIPE_VERSION}"]
    for loaded in found:
        recipe = Recipe.of(loaded.tree)
        is_generated = bool(recipe.asked and recipe.asked.generates)
        detected = _build_keys(loaded, recipe)
        keys = _naming_keys(loaded, loaded.path if is_generated else loaded.folder)
        if loaded.candidates:
            lines += ["", f"# Give a `scheme`: {' or '.join(loaded.candidates)}."]
        if is_generated:
            keys |= {key: one for key, one in _asking_keys(recipe).items() if one}
            lines += ["", *_explained(_table(keys), explained)]
            lines.append(f"# Its build generates files, so {loaded.built_with} is asked each time.")
            lines.append("# It answered:")
            lines += (f"# {line}".rstrip() for line in tomli_w.dumps(detected).splitlines())
        else:
            lines += ["", *_explained(_table(keys | detected), explained)]
    return "\n".join([*lines, ""])


def _naming_keys(loaded: LoadedImplementation, folder: str) -> dict[str, Any]:
    keys: dict[str, Any] = {"folder": folder or ".", "name": loaded.name}
    if scheme := loaded.identified:
        keys["scheme"] = scheme.id if scheme.is_known else NEW + scheme.id
    return keys if scheme and scheme.is_known else keys | {"kind": loaded.kind.value}


def _asking_keys(recipe: Recipe) -> dict[str, Any]:
    asked = recipe.asked
    return {"build_options": asked.options, "defines": asked.macros} if asked else {}


def _build_keys(loaded: LoadedImplementation, recipe: Recipe) -> dict[str, Any]:
    keys = {key: one for key, one in recipe.as_written().items() if key != "asked"}
    names = sorted(loaded.tree.files.keys() - {RECIPE_FILE})
    if recipe.language is Language.C and recipe.sources is None:
        at_the_top = [one for one in names if "/" not in one and one.endswith(SOURCE_SUFFIXES)]
        keys = {"sources": at_the_top, **keys}
    if recipe.link is Linking.NEEDED:
        parts = (name.partition("/") for name in names if name != "LICENSE")
        patterns = (top if slash else f"*{posixpath.splitext(top)[1]}" for top, slash, _ in parts)
        keys = {"files": list(dict.fromkeys(patterns)), **keys}
    # A .rsp file is found again. A digest for liboqs is found only with the build system's help.
    if not (recipe.asked and recipe.expected and recipe.expected.source.endswith(".yml")):
        keys.pop("expected", None)
    return keys


def _table(keys: dict[str, Any]) -> str:
    """tomli_w would write a short table of an array on one line."""
    text = re.sub(r"^(\[+)", r"\1implementations.", tomli_w.dumps(keys), flags=re.M)
    return f"[[implementations]]\n{text}"


def _explained(text: str, explained: set[str]) -> Iterator[str]:
    """Each key has its comment once."""
    is_inner = False
    for line in text.splitlines():
        key = found[1] if (found := _KEY.match(line)) else ""
        if key in _COMMENTS and key not in explained and (line.startswith("[") or not is_inner):
            explained.add(key)
            yield f"# {_COMMENTS[key]}"
        is_inner |= line.startswith("[") and key != "implementations"
        yield line
