"""Projects, nights, boards and people, for the walk through every page."""

from uuid import uuid4

from pqfarm.model.results import Finding
from pqfarm_orchestrator.identity.secrets import hash_secret
from tests.integration.orchestrator.entries import BOARD, enter
from tests.integration.orchestrator.pushes import Pushes
from tests.support.runs import HOST
from tests.support.samples import passing_result

INVITATION = "/invitations/for-the-walk"


def add_work(api, folder, monkeypatch):
    """It follows six submissions of one job each, and leaves their figures as they are."""
    enter(api, "fast", version="3", fails=True, publish=False)
    several = {"implementations": [{"scheme": "ml-kem-512", "name": "ref"}]}
    api.post("/submissions", "admin", several | {"targets": [BOARD, HOST, "mps2-an386"]})
    for job, target in ((8, BOARD), (9, HOST)):
        lease = api.claim(job, board=target, target=target)
        api.tell(lease, "result", passing_result(lease.spec))
    api.post("/jobs/10/cancel", "admin")
    _add_a_project(Pushes(api, folder / "lattice", monkeypatch))
    _add_nights(api)
    check = {"id": str(uuid4()), "cause": "start", "step": "none", "passed": True, "cycles": 7_000}
    api.post(
        "/boards", "agent", {"name": HOST, "target": HOST, "health": "good", "checks": [check]}
    )
    api.sql(f"UPDATE boards SET drained_at = now() WHERE target = '{HOST}'")
    api.sql("UPDATE boards SET online_until = now() + interval '1 hour'")
    api.submit("mps2-an386", caller="admin", priority=-100)
    _add_people(api)


def _add_a_project(pushes):
    pushes.push("Start")
    pushes.push("Unroll the NTT", cycles=800_000)
    pushes.push("Mask the comparison", cycles=950_000, stack=5_200, leaks=["pack"])
    pushes.accept(pushes.steps()[1])
    pushes.commit("Try the host too")
    pushes.queue(HOST)


def _add_nights(api):
    earlier = {(job.implementation, job.target): job.result for job in map(api.job, range(1, 7))}
    for cell in api.post("/nights", "admin").json()["cells"]:
        name, target = cell["implementation"].partition(" ")[0], cell["target"]
        if (result := earlier.get((name, target))) and name in ("small", "broken"):
            if name == "broken":
                wrong = Finding(kind="wrong-answer", message="Record 3 differs.", stage="kat")
                result = result.model_copy(update={"findings": (wrong,)})
            lease = api.claim(cell["job_id"], board=target, target=target)
            api.tell(lease, "result", result).raise_for_status()
    api.post("/nights/1/stop", "admin")
    cells = api.post("/nights", "admin").json()["cells"]
    api.post(f"/jobs/{cells[0]['job_id']}/cancel", "admin")
    running = next(cell for cell in cells[1:] if cell["target"] == BOARD)
    api.claim(running["job_id"], board=BOARD, target=BOARD)


def _add_people(api):
    api.browser("admin").submit("/people/invitations", note="The author of m4fspeed")
    api.sql(f"UPDATE invitations SET secret_hash = '{hash_secret(INVITATION.split('/')[2])}'")
    api.sql("INSERT INTO users (name, role) VALUES ('newcomer', 'guest')")
    api.sql(
        "INSERT INTO identities (user_id, issuer, subject, name) "
        "SELECT id, 'https://id.example', '1', 'Newcomer' FROM users WHERE role = 'guest'"
    )
    owner = api.browser("submit")
    owner.submit("/projects/lattice/maintainers", name="newcomer")
    owner.submit("/projects/lattice/tokens", name="CI of lattice")
