"""Examines one folder of an upload, and says what implementation it holds."""

from pqfarm.catalogue.unknown_schemes import chosen_scheme, known_kind
from pqfarm.intake import layouts
from pqfarm.intake.description import Describer, evidence_of, implementation_name, stated_licence
from pqfarm.intake.interface import DeclaredApi, UnknownApi, api_h_of, find_api
from pqfarm.intake.make_flags import MakeVariables
from pqfarm.intake.nist_header import read_nist_header
from pqfarm.intake.pqclean_meta import Meta, read_meta
from pqfarm.intake.preprocessor import Preprocessor
from pqfarm.intake.project_file import Statement
from pqfarm.intake.provenance import name_licence
from pqfarm.intake.shipped_answers import from_response_files
from pqfarm.intake.source_folder import SourceFolder, matches, read_source_folder
from pqfarm.intake.upload import Upload
from pqfarm.model.errors import BadInput
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.operations import Operation
from pqfarm.model.recipes import RECIPE_FILE, ExpectedAnswers, Language, Layout, Linking, Recipe
from pqfarm.model.schemes import Kind
from pqfarm.model.text import decode


class NotAnImplementation(BadInput):
    """Many a library has an api.h of some other kind."""


class Examiner:
    def __init__(self, upload: Upload) -> None:
        self._upload = upload
        self.describer = Describer(upload)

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
        evidence = evidence_of(folder, layout, kind, interface, meta)
        expected: ExpectedAnswers | None
        if meta and meta.digest:
            expected = ExpectedAnswers(source="META.yml", records=(meta.digest,))
        else:
            expected, evidence = from_response_files(
                self.describer.responses, path, layout, evidence, is_complete, folder.warnings
            )
        recipe = layouts.detect_recipe(folder, layout, kind, interface, meta, sources, preprocessor)
        recipe = stated.over(recipe.model_copy(update={"expected": expected}), folder)
        name = implementation_name(folder, layout)
        return self.describer.loaded(
            folder, path, name, stated, recipe, evidence, _authors(folder, meta)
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
            name=stated.name or implementation_name(folder, Layout.PLAIN),
            name_is_stated=bool(stated.name),
            kind=kind,
            identified=chosen_scheme(stated.scheme, kind) if stated.scheme else None,
            licence=stated_licence(
                folder, stated, name_licence(self.describer.licences.nearest(folder.path), [])
            ),
            credit=stated.credit,
            warnings=tuple(folder.warnings),
            tree=stated.over(Recipe(), folder).beside(folder.files),
        )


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


def _authors(folder: SourceFolder, meta: Meta | None) -> list[str]:
    return meta.authors if meta else decode(folder.files.get("implementors", b"")).splitlines()
