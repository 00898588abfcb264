"""Gives an implementation, once its recipe is known, its scheme, name, licence and credit."""

import re
from dataclasses import replace

from pqfarm.catalogue.unknown_schemes import chosen_scheme
from pqfarm.intake.interface import DeclaredApi
from pqfarm.intake.pqclean_meta import Meta
from pqfarm.intake.project_file import Statement
from pqfarm.intake.provenance import Licences, is_licence_file, name_credit, name_licence
from pqfarm.intake.response_files import ResponseFiles
from pqfarm.intake.scheme_choice import NAMING_LEVELS, Choice, Evidence, choose_scheme
from pqfarm.intake.source_folder import SourceFolder, is_code
from pqfarm.intake.upload import Upload
from pqfarm.model.attribution import as_spdx
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.recipes import RECIPE_FILE, Layout, Recipe
from pqfarm.model.schemes import Kind
from pqfarm.model.text import decode

_NIST_VARIANT = re.compile(r"(\w+?)_implementations?", re.I)
_SHORT_VARIANTS = {"reference": "ref", "optimized": "opt", "optimised": "opt"}
_PQCLEAN_PREFIX = re.compile(r"PQCLEAN_(\w+)_[A-Z0-9]+_")


class Describer:
    def __init__(self, upload: Upload) -> None:
        self._upload = upload
        self.licences = Licences(upload)
        self.responses = ResponseFiles(upload)

    def loaded(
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
        licence = self.licences.nearest(path)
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
            licence=stated_licence(folder, stated, name_licence(licence, texts)),
            credit=stated.credit or name_credit(authors, [*own_notice, *texts]),
            warnings=(*folder.warnings, *filter(None, [choice.warning])),
            tree=recipe.beside(folder.files),
        )


def stated_licence(folder: SourceFolder, stated: Statement, found: str | None) -> str | None:
    """A licence matters only to publishing, so a wrong one does not stop a run."""
    if not stated.licence:
        return found
    if not (expression := as_spdx(stated.licence)):
        folder.warnings.append(
            f"In {RECIPE_FILE}, the licence {stated.licence!r} is not an SPDX id or expression, "
            "and is left out."
        )
    return expression


def evidence_of(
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


def implementation_name(folder: SourceFolder, layout: Layout) -> str:
    parts = folder.path.split("/")
    name = "-".join(folder.below_primitive[1:]) if layout is Layout.SUPERCOP else ""
    for place, part in enumerate(parts):
        if layout is Layout.NIST and (variant := _NIST_VARIANT.fullmatch(part)):
            # Additional_Implementations/avx2/crypto_kem/kyber768 is `avx2`.
            between = [one for one in parts[place + 1 : -1] if not one.startswith("crypto_")]
            usual = _SHORT_VARIANTS.get(variant[1].lower())
            name = usual or "-".join(between) or variant[1].lower()
    return (name or parts[-1])[:100] or "unnamed"
