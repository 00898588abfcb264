"""A project on a real farm: from git, through the workers, to a browser."""

import pytest
from playwright.sync_api import expect

from pqfarm.wire.submissions import API_PREFIX
from tests.support.browser import scrolls_sideways
from tests.support.checkouts import Checkout, outcome, regressions
from tests.support.runs import BOARD, HOST, Copy, pqfarm

ENCAPS = "    sha3_256(ek_hash, ek, MLKEM_EK_BYTES);\n"


@pytest.fixture
def gate(farm):
    def run(what, *options):
        settings = {"PQFARM_URL": farm.url, "PQFARM_TOKEN": farm.token}
        return pqfarm("gate", what, "--quick", "--json", *options, env=settings)

    return run


@pytest.fixture
def checkout(tmp_path):
    return Checkout(Copy(tmp_path / "kem", "ml-kem-512"))


def test_a_regression_on_a_branch_is_recorded_and_can_be_accepted(farm, gate, checkout, open_page):
    checkout.git("switch", "--create", "topic")
    checkout.copy.replace("kem.c", ENCAPS, ENCAPS * 2)
    slow = checkout.commit("Hash the key twice")
    checkout.git("switch", "main")
    checkout.copy.prepend("kem.c", "#error The tip of main is not the base.")
    checkout.commit("Move on")
    checkout.git("switch", "topic")
    in_project = checkout.folder, "--project", "lattice", "--target", BOARD

    ran = gate(*in_project)
    assert outcome(ran) == (1, "regressed")
    assert "keccak" in regressions(ran)["encaps", "cycles"]["functions"][0]["function"].lower()
    (step,) = farm.get(f"{API_PREFIX}/projects/lattice/steps").json()["steps"]
    assert (step["branch"], step["commit"], step["base_commit"]) == ("topic", slow, checkout.first)
    log = farm.get(f"{API_PREFIX}/jobs/{step['job_id']}/log").text
    assert "The base's" not in log, "the queued baseline's result is used"

    owner = {"Authorization": f"Bearer {farm.token}"}
    page = open_page(farm.url, extra_http_headers=owner, viewport={"width": 390, "height": 800})
    page.goto("/projects/lattice")
    page.get_by_label("Branch").select_option("topic")
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".chart .mark.fail")).to_have_count(1)
    assert not scrolls_sideways(page)
    page.get_by_label("Commits").get_by_role("link", name="Hash the key twice").click()
    page.get_by_label("Why it is worth it").fill("Against faults")
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("#steps")).to_contain_text("Against faults")
    assert not scrolls_sideways(page)
    checkout.git("clone", ".", clone := checkout.folder.with_name("checkout"))
    ran = gate(clone, *in_project[1:])
    assert outcome(ran) == (0, "passed"), "a clone of another name keeps the acceptance"
    assert ran.result["implementation"] == "lattice"


def test_a_submission_serves_as_a_base_on_its_own_target(farm, gate):
    (job,) = farm.submit("ml-kem-512/ref", "--quick", "--target", BOARD)
    base = "--base", farm.job(job).submission_id
    assert outcome(gate("ml-kem-512/ref", *base)) == (0, "unchanged")
    assert outcome(gate("ml-kem-512/ref", *base, "--target", HOST)) == (3, "incomparable")


def test_uncommitted_work_is_not_recorded_as_a_commit(gate, checkout):
    checkout.copy.prepend("kem.c", "/* Not committed. */")
    ran = gate(checkout.folder, "--project", "lattice")
    assert ran.status == 2
    assert "uncommitted changes" in ran.stderr


@pytest.mark.slow
def test_a_push_of_several_commits_is_compared_with_the_last_one_measured(gate, checkout):
    in_project = checkout.folder, "--project", "pushes", "--target", BOARD
    assert outcome(gate(*in_project)) == (0, "new")
    checkout.copy.replace("kem.c", ENCAPS, ENCAPS * 2)
    checkout.commit("Hash the key twice")
    checkout.commit("Change nothing")
    assert outcome(gate(*in_project)) == (1, "regressed")
