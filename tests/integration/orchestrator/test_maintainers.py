"""Several maintainers of a project, and tokens that are limited to a project or to targets."""

import re

import pytest

from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.identity.tokens import issue_token
from pqfarm_orchestrator.storage.tables.accounts import Scope
from tests.integration.orchestrator.entries import tables
from tests.integration.orchestrator.private_work import PrivateWork
from tests.integration.orchestrator.test_privacy import marks_in, walk
from tests.support.runs import BOARD, HOST

HOME, SECOND = "/projects/lattice", "other submitter"


def token_from(reply):
    return re.search(r"PQFARM_TOKEN=([\w-]+)", reply.text)[1]


def add_second(api):
    assert (
        api.browser("submit").submit(f"{HOME}/maintainers", name=f" @{SECOND.title()}").is_redirect
    )
    return api.sql(f"SELECT id FROM users WHERE name = '{SECOND}'")[0]


def test_a_maintainer_works_on_a_private_project_until_removed(api, pushes):
    pushes.push("Start")
    assert api.get(HOME, SECOND).status_code == 404
    number, second = add_second(api), api.browser(SECOND)
    api.tokens["ci"] = token_from(second.submit(f"{HOME}/tokens", name="CI"))
    pushes.caller = "ci"
    assert pushes.push("Slow down", cycles=2_000_000) == 1
    assert "from other submitter" in api.get("/submissions/2").text
    accepted = pushes.send("PUT", "/steps/1/acceptance", SECOND, reason="Masking")
    assert accepted.json()["accepted"]["by"] == SECOND
    assert pushes.send("GET").json()["maintainers"] == [SECOND]

    assert pushes.send("PUT", caller=SECOND, public=True, licence="MIT").status_code == 403
    assert pushes.send("DELETE", caller=SECOND).status_code == 403
    assert second.submit(f"{HOME}/maintainers", name="admin").status_code == 403
    assert api.get(
        f"/submissions/{api.post('/jobs/1/rerun', SECOND).json()['id']}", SECOND
    ).is_success

    api.browser("submit").submit(f"{HOME}/maintainers/{number}/remove")
    for path in (HOME, "/submissions/2", "/api/v1/jobs/2/sources"):
        assert api.get(path, SECOND).status_code == 404
    assert api.get(HOME, "ci").status_code == 401


def test_a_project_ranks_under_one_name_and_its_sources_go_with_it(api, pushes):
    pushes.push("Start")
    add_second(api)
    pushes.send("PUT", public=True, licence="MIT")
    pushes.caller = SECOND
    pushes.push("Speed up", cycles=500_000)
    ((row,),) = (table["rows"] for table in tables(api))
    assert (row["author"], row["job_id"]) == ("submit", 2)
    assert pushes.send("DELETE").status_code == 204
    assert api.sql("SELECT count(*) FROM source_files WHERE path = 'script.json'") == [0]


def test_a_maintainer_does_not_borrow_the_owners_hardware(api, pushes):
    pushes.push("Start")
    add_second(api)
    pushes.caller = SECOND
    with pytest.raises(BadInput, match="other submitter is not trusted with hardware"):
        pushes.push("On a chip", "stm32f4discovery")
    api.sql("UPDATE jobs SET state = 'done'")
    job = api.submit("stm32f4discovery")
    api.sql(f"UPDATE submissions SET sender_id = (SELECT id FROM users WHERE name = '{SECOND}')")
    assert api.try_claim(target="stm32f4discovery").json() is None
    assert api.job(job).result.verdict == "skip"


def test_a_projects_token_reaches_nothing_else_of_its_owners(api):
    work, owner = PrivateWork(api), api.browser("submit")
    for name in ("lattice", "marked-name"):
        owner.submit("/projects", name=name, default_branch="main")
    api.tokens["ci"] = token_from(owner.submit(f"{HOME}/tokens", name="CI"))
    values = work.values
    before = work.rows()
    work.values = lambda job, route: values(job, route) | {"project": "lattice"}
    for route, reply in walk(api, work, token="ci"):
        assert marks_in(reply, work) == set(), route
        assert route.method == "GET" or reply.is_client_error, route
    assert work.rows() == before
    assert api.get("/api/v1/projects/marked-name", "ci").status_code == 404
    assert api.post("/gates", "ci", {"head": work.request}).status_code == 403
    commit = {"branch": "main", "sha": "0" * 40, "subject": "", "committed_at": "2026-01-01T00:00Z"}
    for project, status in (("marked-name", 404), ("lattice", 201)):
        head = {"implementations": [{"scheme": "ml-kem-512", "name": "ref"}], "targets": [HOST]}
        body = {"head": head, "project": project, "commit": commit}
        assert api.post("/gates", "ci", body).status_code == status
    owner.submit(f"{HOME}/delete", name="lattice")
    assert api.get("/api/v1/projects/lattice", "ci").status_code == 401


def test_an_agents_token_is_limited_to_its_targets(api):
    for target in (HOST, BOARD):
        api.submit(target)
    admin = api.browser("admin")
    assert "scope agent" in admin.submit("/account/tokens", name="bench", target=BOARD).text
    made = admin.submit("/account/tokens", name="bench", scope="agent", target=BOARD)
    api.tokens["bench"] = token_from(made)
    for _ in range(2):
        refused = api.try_claim(target=HOST, caller="bench")
        assert (refused.status_code, f"limited to {BOARD}" in refused.text) == (403, True)
        assert api.post("/boards", "bench", {"name": "one", "target": HOST}).status_code == 403
        assert api.try_claim(target=BOARD, caller="bench").json()["job_id"] == 2
        with api.database.transaction() as session:  # A new secret keeps the limit.
            api.tokens["bench"] = issue_token(session, "bench", Scope.AGENT)

    with api.database.transaction() as session:
        api.tokens["bench"] = issue_token(session, "bench", Scope.AGENT, [HOST])
    assert api.post("/boards/broker", "bench", {"name": "one", "target": BOARD}).status_code == 404
