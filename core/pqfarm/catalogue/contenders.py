"""Other people's libraries, each bundled as a short adapter and a pinned dependency."""

from functools import cache
from typing import Any

from pqfarm.catalogue import paths
from pqfarm.model.recipes import Recipe
from pqfarm.model.sources import SourceTree, read_folder
from pqfarm.model.toml_files import read_toml

_MANIFEST = "contender.toml"


def contenders_of(scheme_id: str) -> list[str]:
    return [name for name, keys in _manifests().items() if scheme_id in keys["schemes"]]


def load_contender(name: str, scheme_id: str) -> SourceTree:
    """A manifest is a recipe, with what each scheme adds to it."""
    files = {
        path: content
        for path, content in read_folder(paths.CONTENDERS / name).files.items()
        if path != _MANIFEST and not path.startswith(("__pycache__/", "target/"))
    }
    shared = dict(_manifests()[name])
    own = shared.pop("schemes")[scheme_id]
    return Recipe(**shared | own).beside(files)


@cache
def _manifests() -> dict[str, dict[str, Any]]:
    found = sorted(paths.CONTENDERS.glob(f"*/{_MANIFEST}"))
    return {path.parent.name: read_toml(path) for path in found}
