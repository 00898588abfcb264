"""Examines one folder of an upload, and says what implementation it holds."""

import re
from dataclasses import replace

from pqfarm.catalogue.unknown_schemes import chosen_scheme, known_kind
from pqfarm.intake import layouts
from pqfarm.intake.interface import DeclaredApi, UnknownApi, api_h_of, find_api
from pqfarm.intake.nist_header import read_nist_header
from pqfarm.intake.pqclean_meta import Meta, read_meta
from pqfarm.intake.preprocessor import Preprocessor
from pqfarm.intake.project_file import Statement
from pqfarm.intake.provenance import Licences, is_licence_file, name_credit, name_licence
from pqfarm.intake.response_files import ResponseFiles, UnusualSeeds
from pqfarm.intake.scheme_choice import Choice, Evidence, choose_scheme
from pqfarm.intake.source_folder import SourceFolder, read_source_folder
from pqfarm.intake.upload import Upload
from pqfarm.model.attribution import as_spdx
from pqfarm.model.errors import BadInput
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.operations import Operation
from pqfarm.model.recipes import RECIPE_FILE, ExpectedAnswers, Language, Layout, Recipe
from pqfarm.model.schemes import Kind
from pqfarm.model.text import decode

_NAMING_LEVELS = 3
_NIST_VARIANT = re.compile(r"(\w+?)_implementations?", re.I)
_SHORT_VARIANTS = {"reference": "ref", "optimized": "opt", "optimised": "opt"}
_PQCLEAN_PREFIX = re.compile(r"PQCLEAN_(\w+)_[A-Z0-9]+_")


class NotAnImplementation(BadInput):
    """Many a library has an api.h of some other kind."""


class Examiner:
    def __init__(self, upload: Upload) -> None:
        self._upload = upload
        self._licences = Licences(upload)
        self._responses = ResponseFiles(upload)

    def examine(
        self, path: str, stated: Statement, default_kind: Kind | None
    ) -> LoadedImplementation:
        folder = read_source_folder(self._upload, path, stated.files, stated.language)
        if stated.language is not Language.C:
            return self._as_stated(folder, stated, default_kind)
        meta = read_meta(self._upload, folder)
        is_stated = "layout" in stated.model_fields_set
        preprocessor = layouts.preprocessor_for(folder, stated)
        layout = stated.layout if is_stated else layouts.recognise(folder, meta, preprocessor)
        sources = layouts.find_sources(folder, layout, stated, preprocessor)
        interface = _interface(folder, stated, sources, preprocessor)
        kind = stated.kind or interface.kind or default_kind
        if kind is None:
            raise NotAnImplementation("Its api.h is not that of a KEM or a signature scheme.")
        evidence = _evidence(folder, layout, kind, interface, meta)
        expected, evidence = self._known_answers(folder, layout, meta, evidence)
        recipe = layouts.detect_recipe(folder, layout, kind, interface, meta, sources, preprocessor)
        recipe = stated.over(recipe.model_copy(update={"expected": expected}), folder)
        if recipe.expected:
            evidence = replace(evidence, first_record=recipe.expected.records[0])
        choice = (
            Choice(chosen_scheme(stated.scheme, kind)) if stated.scheme else choose_scheme(evidence)
        )
        licence = self._licences.nearest(path)
        if licence and not any(map(is_licence_file, folder.files)):
            folder.files["LICENSE"] = licence.encode()
        texts = [decode(folder.files[name]) for name in sorted(folder.code)]
        own_notice = [licence] if licence and "Apache License" not in licence else []
        return LoadedImplementation(
            path=self._upload.within(path),
            layout=layout,
            name=stated.name or _implementation_name(folder, layout),
            name_is_stated=bool(stated.name),
            kind=kind,
            identified=choice.scheme,
            sizes=dict(evidence.sizes),
            candidates=choice.candidates,
            licence=_licence(folder, stated, name_licence(licence, texts)),
            credit=stated.credit or name_credit(_authors(folder, meta), [*own_notice, *texts]),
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
            name=stated.name or _implementation_name(folder, Layout.PLAIN),
            name_is_stated=bool(stated.name),
            kind=kind,
            identified=chosen_scheme(stated.scheme, kind) if stated.scheme else None,
            licence=_licence(folder, stated, name_licence(self._licences.nearest(folder.path), [])),
            credit=stated.credit,
            warnings=tuple(folder.warnings),
            tree=stated.over(Recipe(), folder).beside(folder.files),
        )

    def _known_answers(
        self, folder: SourceFolder, layout: Layout, meta: Meta | None, evidence: Evidence
    ) -> tuple[ExpectedAnswers | None, Evidence]:
        if meta and meta.digest:
            return ExpectedAnswers(source="META.yml", records=(meta.digest,)), evidence
        names = [*evidence.folders, *filter(None, [evidence.algorithm])]
        match self._responses.suiting(folder.path, names, evidence.sizes):
            case [file]:
                try:
                    sizes = {**file.sizes, **evidence.sizes}
                    return self._responses.answers(file), replace(evidence, sizes=sizes)
                except UnusualSeeds as error:
                    folder.warnings.append(str(error))
            case [_, *_] as several:
                folder.warnings.append(
                    f"{len(several)} different .rsp files may be its own, so none is used. "
                    "Put the right one in its folder."
                )
            case [] if layout is Layout.NIST and self._responses.paths:
                folder.warnings.append("No .rsp file has a record of its sizes, so none is used.")
        return None, evidence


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
        folders=(*([namespace[1]] if namespace else []), *reversed(parts[-_NAMING_LEVELS:])),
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
