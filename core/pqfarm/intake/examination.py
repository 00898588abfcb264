"""Examines one folder of an upload, and says what implementation it holds."""

import posixpath
import re
from dataclasses import dataclass, replace
from functools import cached_property

from pqfarm.catalogue.targets import HOST_TARGET
from pqfarm.catalogue.unknown_schemes import chosen_scheme, known_kind
from pqfarm.intake import layouts
from pqfarm.intake.asked_recipes import gather
from pqfarm.intake.build_roots import is_nist_package, is_of_2018
from pqfarm.intake.builds import Variant
from pqfarm.intake.interface import DeclaredApi, UnknownApi, api_h_of, find_api
from pqfarm.intake.liboqs_meta import LiboqsFiles
from pqfarm.intake.make_flags import MakeVariables
from pqfarm.intake.nist_header import read_nist_header
from pqfarm.intake.pqclean_meta import Meta, read_meta
from pqfarm.intake.preprocessor import Preprocessor
from pqfarm.intake.project_file import Statement
from pqfarm.intake.provenance import Licences, is_licence_file, name_credit, name_licence
from pqfarm.intake.repository import Repository
from pqfarm.intake.response_files import ResponseFiles
from pqfarm.intake.scheme_choice import NAMING_LEVELS, Choice, Evidence, choose_scheme
from pqfarm.intake.shipped_answers import from_liboqs, from_response_files
from pqfarm.intake.source_folder import SourceFolder, is_code, matches, read_source_folder
from pqfarm.intake.upload import FOR_TESTS, Upload
from pqfarm.model.attribution import as_spdx
from pqfarm.model.errors import BadInput
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.operations import Operation
from pqfarm.model.recipes import RECIPE_FILE, ExpectedAnswers, Language, Layout, Linking, Recipe
from pqfarm.model.schemes import Kind
from pqfarm.model.text import decode

_DEFINES_KEYPAIR = re.compile(rb"crypto_(kem|sign)_keypair\s*\([^;(){}]*\)\s*\{")
_SAYS_NOTHING = ("src", "source", "lib", "build")
_NIST_VARIANT = re.compile(r"(\w+?)_implementations?", re.I)
_SHORT_VARIANTS = {"reference": "ref", "optimized": "opt", "optimised": "opt"}
_PQCLEAN_PREFIX = re.compile(r"PQCLEAN_(\w+)_[A-Z0-9]+_")


class NotAnImplementation(BadInput):
    """Many a library has an api.h of some other kind."""


@dataclass(frozen=True)
class Built:
    implementation: LoadedImplementation
    folders: frozenset[str]
    """Those of the upload that it takes a file from."""


class Examiner:
    def __init__(self, upload: Upload) -> None:
        self._upload = upload
        self._licences = Licences(upload)
        self._responses = ResponseFiles(upload)
        self._liboqs = LiboqsFiles(upload)

    def examine(
        self, path: str, stated: Statement, default_kind: Kind | None
    ) -> LoadedImplementation:
        folder = read_source_folder(self._upload, path, stated.files, stated.language)
        if stated.language is not Language.C:
            return self._as_stated(folder, stated, default_kind)
        folder.left_out = frozenset(one for one in folder.code if matches(one, stated.leave_out))
        is_complete = stated.link is Linking.NEEDED
        meta = None if is_complete else read_meta(self._upload, folder)
        if is_complete:
            folder.make_variables = MakeVariables("")
        is_stated = "layout" in stated.model_fields_set or is_complete
        preprocessor = layouts.preprocessor_for(folder, stated)
        layout = stated.layout if is_stated else layouts.recognise(folder, meta, preprocessor)
        sources = layouts.find_sources(folder, layout, stated, preprocessor)
        sources = [name for name in sources if name not in folder.left_out]
        interface = _interface(folder, stated, sources, preprocessor)
        kind = stated.kind or interface.kind or default_kind
        if kind is None:
            raise NotAnImplementation("Its api.h is not that of a KEM or a signature scheme.")
        evidence = _evidence(folder, layout, kind, interface, meta)
        expected: ExpectedAnswers | None
        if meta and meta.digest:
            expected = ExpectedAnswers(source="META.yml", records=(meta.digest,))
        else:
            expected, evidence = from_response_files(
                self._responses, path, layout, evidence, is_complete, folder.warnings
            )
        recipe = layouts.detect_recipe(folder, layout, kind, interface, meta, sources, preprocessor)
        recipe = stated.over(recipe.model_copy(update={"expected": expected}), folder)
        name = _implementation_name(folder, layout)
        return self._loaded(folder, path, name, stated, recipe, evidence, _authors(folder, meta))

    def examine_built(self, root: str, stated: Statement, variant: Variant) -> Built:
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
        evidence = _evidence(named, layout, kind, api, None)
        if not variant.is_alone:  # The folder's name cannot be that of every parameter set.
            own = f"{posixpath.basename(root)}-{_sizes(api)}"
            own = described.name if described and not api.algorithm else own
            evidence = replace(
                evidence, filed_under=None, folders=(own,), has_twins=bool(variant.twins)
            )
        expected, evidence = from_response_files(
            self._responses, root, layout, evidence, bool(variant.twins), folder.warnings
        )
        name = variant.name or _implementation_name(named, layout)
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
            "architectures": only or variant.architectures or tuple(next(listed, ())),
            "libraries": layouts.libraries_of(sources, gathered.preprocessor(architecture)),
            "expected": expected or from_liboqs(described, folder.warnings),
        }
        recipe = stated.over_asked(gathered.recipe.model_copy(update=detected), folder)
        authors = described.authors if described else []
        loaded = self._loaded(folder, root, name, stated, recipe, evidence, authors)
        used = (posixpath.dirname(f"{folder.path}/{one}") for one in gathered.files)
        return Built(loaded.model_copy(update={"built_with": variant.system}), frozenset(used))

    def stands_alone(self, path: str) -> bool:
        """Whether a folder's own sources define the API, and are not tests."""
        names = (one for one in self._upload.below(path) if "/" not in one and one.endswith(".c"))
        texts = (self._upload.read(f"{path}/{name}") for name in names)
        is_aside = FOR_TESTS.search(self._upload.within(path))
        return not is_aside and any(map(_DEFINES_KEYPAIR.search, texts))

    @cached_property
    def _repository(self) -> Repository:
        return Repository(self._upload)

    def _loaded(
        self,
        folder: SourceFolder,
        path: str,
        name: str,
        stated: Statement,
        recipe: Recipe,
        evidence: Evidence,
        authors: list[str],
    ) -> LoadedImplementation:
        kind = evidence.kind
        if recipe.expected:
            evidence = replace(evidence, first_record=recipe.expected.records[0])
        choice = (
            Choice(chosen_scheme(stated.scheme, kind)) if stated.scheme else choose_scheme(evidence)
        )
        licence = self._licences.nearest(path)
        if licence and not any(map(is_licence_file, folder.files)):
            folder.files["LICENSE"] = licence.encode()
        texts = [decode(folder.files[one]) for one in sorted(folder.files) if is_code(one)]
        own_notice = [licence] if licence and "Apache License" not in licence else []
        return LoadedImplementation(
            path=self._upload.within(path),
            folder=self._upload.within(folder.path),
            layout=recipe.layout,
            name=stated.name or name,
            name_is_stated=bool(stated.name),
            kind=kind,
            identified=choice.scheme,
            sizes=dict(evidence.sizes),
            candidates=choice.candidates,
            licence=_licence(folder, stated, name_licence(licence, texts)),
            credit=stated.credit or name_credit(authors, [*own_notice, *texts]),
            warnings=(*folder.warnings, *filter(None, [choice.warning])),
            tree=recipe.beside(folder.files),
        )

    def _as_stated(
        self, folder: SourceFolder, stated: Statement, kind: Kind | None
    ) -> LoadedImplementation:
        """Only C can be read for what it implements."""
        kind = known_kind(stated.scheme) or stated.kind or kind
        if kind is None:
            raise BadInput(
                f'Its {RECIPE_FILE} needs a `scheme`; and for a new one, `kind = "kem"` or '
                '`kind = "signature"`.'
            )
        return LoadedImplementation(
            path=self._upload.within(folder.path),
            folder=self._upload.within(folder.path),
            name=stated.name or _implementation_name(folder, Layout.PLAIN),
            name_is_stated=bool(stated.name),
            kind=kind,
            identified=chosen_scheme(stated.scheme, kind) if stated.scheme else None,
            licence=_licence(folder, stated, name_licence(self._licences.nearest(folder.path), [])),
            credit=stated.credit,
            warnings=tuple(folder.warnings),
            tree=stated.over(Recipe(), folder).beside(folder.files),
        )


def _licence(folder: SourceFolder, stated: Statement, found: str | None) -> str | None:
    """A licence matters only to publishing, so a wrong one does not stop a run."""
    if not stated.licence:
        return found
    if not (expression := as_spdx(stated.licence)):
        folder.warnings.append(
            f"In {RECIPE_FILE}, the licence {stated.licence!r} is not an SPDX id or expression, "
            "and is left out."
        )
    return expression


def _interface(
    folder: SourceFolder, stated: Statement, sources: list[str], preprocessor: Preprocessor
) -> DeclaredApi:
    if stated.api and stated.api.header not in folder.files:
        raise BadInput(f"In {RECIPE_FILE}, the header {stated.api.header} does not exist.")
    if (stated.prefix or stated.headers) and not stated.api and (api_h := api_h_of(preprocessor)):
        return read_nist_header(preprocessor, api_h, sources)
    needed = [Operation(stated.only)] if stated.only else None
    try:
        return find_api(preprocessor, sources, stated.api, needed=needed)
    except UnknownApi as unknown:
        if unknown.is_near:
            raise
        if api_h := api_h_of(preprocessor):
            return read_nist_header(preprocessor, api_h, sources)
        raise NotAnImplementation(str(unknown)) from None


def _evidence(
    folder: SourceFolder, layout: Layout, kind: Kind, interface: DeclaredApi, meta: Meta | None
) -> Evidence:
    parts = folder.path.split("/")
    filed_under = None
    if layout is not Layout.NIST and len(folder.below_primitive) > 1:
        filed_under = folder.below_primitive[0]
    namespace = _PQCLEAN_PREFIX.fullmatch(interface.prefix or "")
    return Evidence(
        kind=kind,
        sizes=interface.sizes,
        first_record=None,
        filed_under=filed_under or (meta.name if meta else None),
        folders=(*([namespace[1]] if namespace else []), *reversed(parts[-NAMING_LEVELS:])),
        algorithm=interface.algorithm,
        vintage="2018" if layout is Layout.PQM4_2018 else None,
    )


def _implementation_name(folder: SourceFolder, layout: Layout) -> str:
    parts = folder.path.split("/")
    name = "-".join(folder.below_primitive[1:]) if layout is Layout.SUPERCOP else ""
    for place, part in enumerate(parts):
        if layout is Layout.NIST and (variant := _NIST_VARIANT.fullmatch(part)):
            # Additional_Implementations/avx2/crypto_kem/kyber768 is `avx2`.
            between = [one for one in parts[place + 1 : -1] if not one.startswith("crypto_")]
            usual = _SHORT_VARIANTS.get(variant[1].lower())
            name = usual or "-".join(between) or variant[1].lower()
    return (name or parts[-1])[:100] or "unnamed"


def _authors(folder: SourceFolder, meta: Meta | None) -> list[str]:
    return meta.authors if meta else decode(folder.files.get("implementors", b"")).splitlines()


def _sizes(api: DeclaredApi) -> str:
    return "-".join(map(str, api.sizes.values()))
