import pytest

from pqfarm.intake.inspection import inspect_files
from tests.integration.orchestrator.ci_runs import Ci
from tests.integration.orchestrator.entries import enter
from tests.support.runs import TESTS

TOY = TESTS / "fixtures/layouts/pqm4/mupq/crypto_kem/toy-kem/ref"


def licences(api):
    return api.sql("SELECT licence FROM submissions ORDER BY id")


@pytest.mark.parametrize("typed", ["MTI", "do what you like", "MIT OR", "Apache 2.0"])
def test_only_an_spdx_expression_is_a_licence(api, typed):
    api.submit(files={"api.h": b""})
    ci, owner = Ci(api), api.browser("submit")
    request = {"implementations": [{"scheme": "ml-kem-768", "name": "ref"}], "targets": ["x86-64"]}
    for reply in (
        api.post("/submissions", "submit", request | {"licence": typed}),
        api.post("/gates", "submit", {"head": request | {"licence": typed}}),
        api.post("/submissions/1/publish", "submit", {"licence": typed}),
        ci.configure(licence=typed),
        owner.submit("/submissions/1/publish", licence=typed),
        owner.submit("/projects/lattice/settings", licence=typed),
    ):
        assert reply.status_code == 422
        assert "is not an SPDX" in reply.text
    assert licences(api) == [None]


def test_a_licence_is_stored_as_spdx_spells_it(api):
    api.submit(licence=" apache-2.0  or (mit and LicenseRef-Mine)")
    assert licences(api) == ["Apache-2.0 OR (MIT AND LicenseRef-Mine)"]


def test_a_projects_corrected_licence_reaches_all_that_have_none_of_their_own(api):
    ci = Ci(api)
    ci.configure(public=True, licence="MIT")
    for number in (1, 2, 3):
        ci.push(number, 1000 + number)
    api.post("/submissions/1/publish", "submit", {"licence": "ISC"})
    api.sql("UPDATE submissions SET licence = 'MTI' WHERE id = 2")
    ci.configure(licence="Apache-2.0")
    assert licences(api) == ["ISC", "Apache-2.0", "Apache-2.0"]
    assert "Licence: Apache-2.0" in api.get("/entries/1", None).text


def test_stored_free_text_does_not_block_a_projects_other_settings(api):
    Ci(api)
    api.sql("UPDATE projects SET licence = 'ask me'")
    form = {"licence": "ask me", "default_branch": "trunk"}
    assert api.browser("submit").submit("/projects/lattice/settings", **form).status_code == 303
    assert api.sql("SELECT licence || default_branch FROM projects") == ["ask metrunk"]


def test_a_published_submissions_licence_is_corrected_in_place(api):
    enter(api, "mine", licence="MIT")
    owner = api.browser("submit")
    assert 'href="/submissions/1/publish"' in owner.get("/submissions/1").text
    assert "Keep it private" not in owner.get("/submissions/1/publish").text
    owner.submit("/submissions/1/publish", licence="ISC")
    assert "Licence: ISC" in api.get("/entries/1", None).text


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("LICENSE", "Terms of my own.", "LicenseRef-See-LICENSE"),
        ("LICENSE", "Public domain.", "LicenseRef-Public-Domain"),
        ("notes.h", "// SPDX-License-Identifier: apache-2.0 or MIT", "Apache-2.0 OR MIT"),
        ("notes.h", "// SPDX-License-Identifier: Whatever", None),
        ("pqfarm.toml", 'version = 1\nlicence = "mit"', "MIT"),
        ("pqfarm.toml", 'version = 1\nlicence = "ask me"', None),
    ],
)
def test_what_is_found_in_the_sources_is_spdx_too(name, text, found):
    files = {path.name: path.read_bytes() for path in TOY.iterdir()} | {name: text.encode()}
    (detected,) = inspect_files(files).implementations
    assert detected.licence == found
    assert any("SPDX" in warning for warning in detected.warnings) == ("ask me" in text)
