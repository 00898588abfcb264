"""Other people's libraries, each bundled as a short adapter and a pinned dependency."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pqfarm.catalogue import paths
from pqfarm.model.recipes import Recipe
from pqfarm.model.sources import SourceTree, read_folder
from pqfarm.model.toml_files import read_toml

_MANIFEST = "contender.toml"


@dataclass(frozen=True)
class BundledContender:
    folder: Path
    recipe_keys: dict[str, Any]

    def load(self) -> SourceTree:
        files = {
            name: content
            for name, content in read_folder(self.folder).files.items()
            if name != _MANIFEST and not name.startswith(("__pycache__/", "target/"))
        }
        return Recipe(**self.recipe_keys).beside(files)


@cache
def bundled_contenders() -> dict[str, dict[str, BundledContender]]:
    """By scheme, then by name. A manifest is a recipe, with what each scheme adds to it."""
    found: dict[str, dict[str, BundledContender]] = defaultdict(dict)
    for manifest in sorted(paths.CONTENDERS.glob(f"*/{_MANIFEST}")):
        shared = read_toml(manifest)
        for scheme, own in shared.pop("schemes").items():
            found[scheme][manifest.parent.name] = BundledContender(manifest.parent, shared | own)
    return dict(found)
