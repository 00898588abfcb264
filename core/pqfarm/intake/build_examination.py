"""Examines one variant that a build system compiles, and says what implementation it is."""

import posixpath
import re
from dataclasses import dataclass, replace

from pqfarm.catalogue.targets import HOST_TARGET
from pqfarm.intake import layouts
from pqfarm.intake.asked_recipes import gather
from pqfarm.intake.build_roots import is_nist_package, is_of_2018
from pqfarm.intake.builds import Variant
from pqfarm.intake.description import Describer, evidence_of, implementation_name
from pqfarm.intake.interface import DeclaredApi
from pqfarm.intake.liboqs_meta import LiboqsFiles
from pqfarm.intake.project_file import Statement
from pqfarm.intake.repository import BuiltRepository
from pqfarm.intake.shipped_answers import from_liboqs, from_response_files
from pqfarm.intake.source_folder import SourceFolder
from pqfarm.intake.upload import FOR_TESTS, Upload
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.recipes import Layout
from pqfarm.model.schemes import Kind

_DEFINES_KEYPAIR = re.compile(rb"crypto_(kem|sign)_keypair\s*\([^;(){}]*\)\s*\{")
_SAYS_NOTHING = ("src", "source", "lib", "build")


@dataclass(frozen=True)
class Built:
    implementation: LoadedImplementation
    folders: frozenset[str]
    """Those of the upload that it takes a file from."""


class BuildExaminer:
    def __init__(self, upload: Upload, describer: Describer) -> None:
        self._upload, self._describer = upload, describer
        self._repository, self._liboqs = BuiltRepository(upload), LiboqsFiles(upload)

    def examine(self, root: str, stated: Statement, variant: Variant) -> Built:
        """`root` is the folder of the build files."""
        top, api = self._upload.top, variant.api
        gathered = gather(self._repository, self._upload.within(root), variant)
        folder = SourceFolder(posixpath.normpath(f"{top}/{gathered.folder}"), dict(gathered.files))
        folder.warnings += variant.notes
        named = SourceFolder(root, {})
        layout = Layout.NIST if is_nist_package(root) else Layout.PLAIN
        layout = Layout.PQM4_2018 if is_of_2018(self._upload, root) else layout
        kind = stated.kind or api.kind or Kind.KEM
        described = self._liboqs.describing(variant)
        evidence = evidence_of(named, layout, kind, api, None)
        if not variant.is_alone:  # The folder's name cannot be that of every parameter set.
            own = f"{posixpath.basename(root)}-{_sizes(api)}"
            own = described.name if described and not api.algorithm else own
            evidence = replace(
                evidence, filed_under=None, folders=(own,), has_twins=bool(variant.twins)
            )
        expected, evidence = from_response_files(
            self._describer.responses, root, layout, evidence, bool(variant.twins), folder.warnings
        )
        name = variant.name or implementation_name(named, layout)
        if name in _SAYS_NOTHING and "/" in root:
            name = root.split("/")[-2][:100]
        listed = (
            part.platforms for part in (described.parts if described else ()) if part.name == name
        )
        only = (HOST_TARGET,) if f"{root}/.m4ignore" in self._upload.files else ()
        architecture = next(iter(variant.products))
        sources = gathered.compilation(architecture).sources or ()
        detected = {
            "layout": layout,
            "prefix": api.prefix,
            "headers": layouts.supply_headers(folder, layout, kind, api),
            "api": api.api,
            "only": api.only,
            "architectures": only or variant.architectures or tuple(next(listed, ())),
            "libraries": layouts.libraries_of(sources, gathered.preprocessor(architecture)),
            "expected": expected or from_liboqs(described, folder.warnings),
        }
        recipe = stated.over_asked(gathered.recipe.model_copy(update=detected), folder)
        authors = described.authors if described else []
        loaded = self._describer.loaded(folder, root, name, stated, recipe, evidence, authors)
        used = (posixpath.dirname(f"{folder.path}/{one}") for one in gathered.files)
        return Built(loaded.model_copy(update={"built_with": variant.system}), frozenset(used))

    def stands_alone(self, path: str) -> bool:
        """Whether a folder's own sources define the API, and are not tests."""
        names = (one for one in self._upload.below(path) if "/" not in one and one.endswith(".c"))
        texts = (self._upload.read(f"{path}/{name}") for name in names)
        is_aside = FOR_TESTS.search(self._upload.within(path))
        return not is_aside and any(map(_DEFINES_KEYPAIR.search, texts))


def _sizes(api: DeclaredApi) -> str:
    return "-".join(map(str, api.sizes.values()))
