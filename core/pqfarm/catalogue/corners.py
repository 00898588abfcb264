"""The corner cases that lie beside a scheme's manifest. They are read only when they are run."""

from enum import StrEnum
from pathlib import Path

from pqfarm.catalogue.schemes import CatalogueEntry, known_scheme
from pqfarm.model.base import invalid_as_bad_input
from pqfarm.model.corners import Corners
from pqfarm.model.toml_files import read_toml


class CornerOrigin(StrEnum):
    CRAFTED = "crafted"
    FOUND = "found"


def corner_file(entry: CatalogueEntry, variant: str | None, origin: CornerOrigin) -> Path:
    words = variant and variant.lower().replace(" ", "-")
    name = ".".join(filter(None, (entry.scheme.id, words, origin, "toml")))
    return entry.family_folder / "corners" / name


def corner_files(scheme_id: str, variant: str | None) -> list[Path]:
    entry = known_scheme(scheme_id)
    named = [corner_file(entry, variant, origin) for origin in CornerOrigin] if entry else []
    return [path for path in named if path.is_file()]


def read_corners(path: Path) -> Corners:
    with invalid_as_bad_input(f"{path} is not a valid file of corner cases"):
        return Corners(**read_toml(path))
