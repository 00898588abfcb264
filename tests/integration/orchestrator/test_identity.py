"""In a project, an implementation is known by the project and by its path in the repository."""

from tests.integration.orchestrator.ci_runs import Ci
from tests.integration.orchestrator.entries import BOARD, enter, tables
from tests.integration.orchestrator.test_nightly import night


def public(api, name="lattice"):
    ci = Ci(api, name)
    ci.configure(public=True, licence="MIT")
    return ci


def name_given(ci, number, **named):
    ci.named = named
    return ci.push(number, 1000 + number)[-1].spec.implementation.name


def test_two_projects_that_both_use_src_are_apart(api):
    def badge(query):
        return api.get(f"/badges/{BOARD}/ml-kem-768/src.svg?author=submit&{query}").text

    for name, cycles in (("alpha", 111_000), ("beta", 222_000)):
        ci = public(api, name)
        ci.named = {"name": "src"}
        ci.push(1, cycles)
        if name == "alpha":
            assert "111k" in badge("metric=encaps")
    assert [row["project"] for row in tables(api)[0]["rows"]] == ["alpha", "beta"]
    assert "src by submit/beta" in api.get("/leaderboard", None).text
    assert "111k" in badge("metric=encaps&project=alpha")
    assert "222k" in badge("metric=encaps&project=beta")
    assert "name the project" in badge("metric=encaps")
    assert "project=beta" in api.get("/entries/2", None).text
    assert "Other targets" not in api.get("/entries/2", None).text
    enter(api, "src", 333_000)
    assert "333k" in badge("metric=encaps")
    ran = {cell.implementation for cell in night(api).cells}
    assert ran == {"src by submit", "src by submit/alpha", "src by submit/beta"}


def test_a_private_project_is_not_named_by_a_published_commit(api):
    (lease,) = Ci(api, "secret-plan").push(1, 1000)
    api.publish(lease.job_id)
    assert len(night(api).cells) == len(tables(api)[0]["rows"]) == 1
    for path in ("/leaderboard", "/api/v1/leaderboard", "/entries/1", "/nightly"):
        assert "secret-plan" not in api.get(path, None).text


def test_a_path_keeps_its_name_and_shares_it_with_no_other(api):
    ci = public(api)
    assert name_given(ci, 1, name="work", path=".") == "lattice"
    assert name_given(ci, 2, name="checkout", path=".") == "lattice"
    assert name_given(ci, 3, name="ref", path="a/ref") == "ref"
    assert name_given(ci, 4, name="ref", path="b/ref") == "b-ref"
    assert name_given(ci, 5, name="a-ref", path="a/ref") == "ref"
    assert name_given(ci, 6, name="small", path="a/ref", name_is_stated=True) == "small"
    assert name_given(ci, 7, name="small", path="b/ref", name_is_stated=True) == "b-ref-small"
    assert name_given(ci, 8, name="small", path="b/ref", name_is_stated=True) == "b-ref-small"
    assert name_given(ci, 9, name="b-ref", path="b-ref") == "b-ref-2"
    assert len(tables(api)[0]["rows"]) == 6


def test_the_top_folder_takes_over_the_name_that_it_had_before_paths_were_kept(api):
    ci = public(api)
    name_given(ci, 1, name="my-clone")
    assert name_given(ci, 2, name="checkout", path=".") == "my-clone"


def test_a_clone_of_another_name_keeps_the_acceptance_the_chart_and_the_row(api, pushes):
    pushes.push("Start", name=".")
    pushes.send("PUT", public=True, licence="MIT")
    pushes.push("Faster", name=".", cycles=900_000)
    pushes.git("switch", "--create", "topic")
    assert pushes.push("Mask", name=".", cycles=2_000_000) == 1
    pushes.accept(pushes.steps()[-1])
    charts = api.get("/projects/lattice").text.count("<svg")

    pushes.folder = pushes.folder.rename(pushes.folder.with_name("checkout"))
    assert pushes.push("Explain", name=".", cycles=2_000_001) == 0
    pushes.git("switch", "main")
    assert pushes.push("Tidy", name=".", cycles=900_001) == 0
    assert len(pushes.steps()) == 2
    assert api.get("/projects/lattice").text.count("<svg") == charts > 0
    (row,) = tables(api)[0]["rows"]
    assert (row["implementation"], row["operations"]["encaps"]["median"]) == ("lattice", 900_001)


def test_namesakes_in_one_project_are_apart_however_they_are_gated(api, pushes):
    for folder, cycles in (("a", 1000), ("b", 2000)):
        (pushes.folder / folder).mkdir()
        pushes.commit("Add one", name=f"{folder}/ref", cycles=cycles)
    for what in ("a/ref", "b", "."):
        assert pushes.gate(what=what) == 0
    assert set(api.sql("SELECT implementation FROM jobs")) == {"ref", "b-ref"}
