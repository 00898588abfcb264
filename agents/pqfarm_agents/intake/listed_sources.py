"""For a repository that has no build files: the sources that it lists for liboqs."""

import posixpath

from pqfarm.catalogue.targets import HOST_TARGET
from pqfarm.intake.builds import CompiledSource, Product, Purpose
from pqfarm.intake.c_text import SOURCE_SUFFIXES
from pqfarm.intake.cpu_flags import CPU_FLAGS
from pqfarm.intake.liboqs_meta import LiboqsFiles, ParameterSet, Part
from pqfarm.intake.repository import BuiltRepository
from pqfarm_agents.intake.products import Products


def listed_products(liboqs: LiboqsFiles, repository: BuiltRepository) -> list[Product]:
    claim = Products(repository).claim

    def product_of(described: ParameterSet, part: Part) -> Product | None:
        files = liboqs.files_of(described, part)
        needed = part.platforms.get(HOST_TARGET, ())
        flags = [*part.options, *(flag for flag, name in CPU_FLAGS.items() if name in needed)]
        folders = tuple(
            dict.fromkeys(posixpath.dirname(one) or "." for one in files if one.endswith(".h"))
        )
        paths = sorted(
            (one for one in files if one.endswith(SOURCE_SUFFIXES)), key=claim, reverse=True
        )
        sources = tuple(
            CompiledSource(
                path=one, include_folders=folders, defines=part.defines, flags=tuple(flags)
            )
            for one in paths
        )
        if not (paths and claim(paths[0])):
            return None
        return Product(Purpose.LIBRARY, sources, None, part.name, tuple(part.platforms))

    found = (product_of(one, part) for one in liboqs.parameter_sets for part in one.parts)
    return [product for product in found if product]
