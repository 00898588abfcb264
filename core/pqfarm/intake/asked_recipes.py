"""Turns what a build system would compile into a folder of sources and its recipe."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

from pqfarm.catalogue.targets import HOST_TARGET
from pqfarm.intake.builds import CompiledSource, Product, Variant
from pqfarm.intake.c_text import SOURCE_SUFFIXES
from pqfarm.intake.cpu_flags import CPU_FLAGS, kept_flags
from pqfarm.intake.preprocessor import Preprocessor
from pqfarm.intake.repository import BuiltRepository
from pqfarm.model.recipes import Asked, Compilation, CompilerSettings, Linking, Recipe, SourceGroup

_Item = TypeVar("_Item")
_API_HEADERS = ("api.h",)


@dataclass(frozen=True)
class Gathered:
    folder: str
    """The lowest that holds all the files, from the top of the upload."""
    code: dict[str, str]
    """Each file without its comments, by its path from `folder`."""
    files: dict[str, bytes]
    recipe: Recipe

    def compilation(self, architecture: str) -> Compilation:
        """With the settings that the API's header is read with."""
        whole = self.recipe.compilation_for(architecture)
        own = next(iter(whole.groups), SourceGroup())
        return Compilation(
            sources=whole.sources,
            include_folders=(*whole.include_folders, *own.include_folders),
            defines=whole.defines | own.defines,
            flags=(*whole.flags, *own.flags),
            included_first=(*whole.included_first, *own.included_first),
        )

    def preprocessor(self, architecture: str) -> Preprocessor:
        settings = self.compilation(architecture)
        return Preprocessor(self.code, settings.defines, settings.include_folders)


def gather(repository: BuiltRepository, root: str, variant: Variant) -> Gathered:
    """`root` is the folder of the build files, from the top of the upload."""
    repository = repository.beside(variant.generated)
    products = variant.products
    used = {path for product in products.values() for path in _files_of(product, repository)}
    folder = posixpath.commonpath([root, *map(posixpath.dirname, used)])
    holders = {above for path in used for above in _folders_above(path)}

    def inner(path: str) -> str:
        return posixpath.relpath(f"/{path}", f"/{folder}")

    def settings_of(source: CompiledSource, architecture: str) -> CompilerSettings:
        product = products[architecture]
        folders = _search_path(source, product, repository)
        inside = [inner(one) for one in folders if one in holders]
        inside = inside[:-1] if inside[-1:] == ["."] else inside  # That is searched last anyway.
        return CompilerSettings(
            include_folders=tuple(one for one in inside if not one.startswith("..")),
            defines=source.defines,
            flags=kept_flags(source.flags, architecture == HOST_TARGET),
            included_first=tuple(inner(one) for one in source.included_first if one in used),
        )

    by_architecture = {
        name: _compilation([(inner(one.path), settings_of(one, name)) for one in product.sources])
        for name, product in products.items()
    }
    asked = Asked(
        command=variant.command,
        architectures=tuple(products),
        options=dict(variant.options),
        macros=dict(variant.macros),
        generates=not used.isdisjoint(variant.generated),
    )
    recipe = _recipe(by_architecture).model_copy(
        update={
            "link": Linking.NEEDED,
            "asked": asked,
            "architectures": variant.architectures,
        }
    )
    files = {inner(path): repository.read(path) for path in sorted(used)}
    code = {inner(path): repository.code(path) for path in sorted(used)}
    return Gathered(folder, code, files, recipe)


def _search_path(
    source: CompiledSource, product: Product, repository: BuiltRepository
) -> list[str]:
    folders = list(source.include_folders)
    if source.path.endswith((".s", ".S")):  # The assembler's `.include` starts where it runs.
        folders.append(source.folder)
    if source is product.entry:  # The harness must find the API's header as its callers do.
        callers = product.main.include_folders if product.main else ()
        near = (*callers, posixpath.dirname(source.path) or ".")
        if not any(_holds_api_header(one, repository) for one in folders):
            folders += [one for one in near if _holds_api_header(one, repository)][:1]
    return list(dict.fromkeys(folders))


def _holds_api_header(folder: str, repository: BuiltRepository) -> bool:
    return any(posixpath.normpath(f"{folder}/{name}") in repository for name in _API_HEADERS)


def _files_of(product: Product, repository: BuiltRepository) -> set[str]:
    sources = product.sources
    folders = dict.fromkeys(
        one for source in sources for one in _search_path(source, product, repository)
    )
    first = [name for source in sources for name in source.included_first]
    by_macros = {value.strip('"<>') for source in sources for value in source.defines.values()}
    starts = [*(source.path for source in sources), *first]
    if product.main:
        seen = repository.reached_from([product.main.path], product.main.include_folders)
        starts += [one for one in seen if _may_be_public(one, product.main, repository)]
    near = [*folders, *dict.fromkeys(posixpath.dirname(source.path) for source in sources)]
    starts += [posixpath.normpath(posixpath.join(one, "api.h")) for one in folders]
    starts += [one for name in by_macros for one in _named_by_macro(name, near)]
    if not product.main:
        starts += [one for one in repository.paths if _is_header_in(one, near, repository)]
    return repository.reached_from(starts, folders)


def _named_by_macro(name: str, folders: Iterable[str]) -> list[str]:
    """As in -DCONFIG_FILE="config.h"."""
    return [posixpath.normpath(posixpath.join(one, name)) for one in folders if "." in name]


def _may_be_public(path: str, main: CompiledSource, repository: BuiltRepository) -> bool:
    is_code = path.endswith(SOURCE_SUFFIXES) or path == main.path
    return not is_code and ("keypair" in repository.code(path) or "keygen" in repository.code(path))


def _is_header_in(path: str, folders: Sequence[str], repository: BuiltRepository) -> bool:
    is_near = path.endswith(".h") and (posixpath.dirname(path) or ".") in folders
    return is_near and ("keypair" in repository.code(path) or "keygen" in repository.code(path))


def _folders_above(path: str) -> list[str]:
    parts = path.split("/")[:-1]
    return [".", *("/".join(parts[:end]) for end in range(1, len(parts) + 1))]


def _compilation(sources: Sequence[tuple[str, CompilerSettings]]) -> Compilation:
    """What all the sources share is general. The rest goes into groups, the API's first."""
    general = _shared([settings for _, settings in sources])
    own = [(path, _beyond(settings, general)) for path, settings in sources]
    order = list(dict.fromkeys(settings.model_dump_json() for _, settings in own))

    def place(item: tuple[str, CompilerSettings]) -> int:
        return order.index(item[1].model_dump_json())

    groups = []
    for number, members in groupby(sorted(own, key=place), place):
        paths, settings = zip(*members, strict=True)
        if len(order) > 1 and (number == 0 or settings[0] != CompilerSettings()):
            groups.append(SourceGroup(sources=paths, **dict(settings[0])))
    flags = (flag for _, settings in sources for flag in settings.flags)
    return Compilation(
        sources=tuple(path for path, _ in sources),
        groups=tuple(groups),
        cpu_flags=tuple(sorted({CPU_FLAGS[flag] for flag in flags if flag in CPU_FLAGS})),
        **dict(general),
    )


def _recipe(by_architecture: dict[str, Compilation]) -> Recipe:
    """An architecture that was not asked about gets the general part."""
    first, *others = by_architecture.values()
    general = _shared([first, *others])
    portable = tuple(flag for flag in general.flags if flag not in CPU_FLAGS)
    general = general.model_copy(update={"flags": portable})
    are_shared = all(one.groups == first.groups for one in others) and not any(
        flag in CPU_FLAGS for group in first.groups for flag in group.flags
    )
    on = {
        name: Compilation(
            sources=None if one.sources == first.sources else one.sources,
            groups=() if are_shared else one.groups,
            cpu_flags=one.cpu_flags,
            **dict(_beyond(one, general)),
        )
        for name, one in by_architecture.items()
    }
    return Recipe(
        sources=first.sources,
        groups=first.groups if are_shared else (),
        on={name: one for name, one in on.items() if one != Compilation()},
        **dict(general),
    )


def _shared(all_settings: Sequence[CompilerSettings]) -> CompilerSettings:
    first = all_settings[0]
    defines = first.defines.items()
    return CompilerSettings(
        include_folders=_common_start([one.include_folders for one in all_settings]),
        defines={k: v for k, v in defines if all(one.defines.get(k) == v for one in all_settings)},
        flags=tuple(flag for flag in first.flags if all(flag in one.flags for one in all_settings)),
        included_first=_common_start([one.included_first for one in all_settings]),
    )


def _beyond(settings: CompilerSettings, general: CompilerSettings) -> CompilerSettings:
    return CompilerSettings(
        include_folders=settings.include_folders[len(general.include_folders) :],
        defines={k: v for k, v in settings.defines.items() if k not in general.defines},
        flags=tuple(flag for flag in settings.flags if flag not in general.flags),
        included_first=settings.included_first[len(general.included_first) :],
    )


def _common_start(lists: Sequence[tuple[_Item, ...]]) -> tuple[_Item, ...]:
    """The order decides which of two namesakes is included."""
    length = 0
    while all(len(one) > length and one[length] == lists[0][length] for one in lists):
        length += 1
    return lists[0][:length]
