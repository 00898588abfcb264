"""Code in a process of its own has no stack, heap, total RAM or code size."""

from contextlib import closing
from io import BytesIO

from alembic import command

from pqfarm.gate.changes import changes_between
from pqfarm.gate.thresholds import Thresholds
from pqfarm.model.results import Report
from pqfarm_cli.output.reports import print_report
from pqfarm_orchestrator.records.results import load_results
from pqfarm_orchestrator.storage.backups import back_up, restore
from pqfarm_orchestrator.storage.database import Database
from pqfarm_orchestrator.storage.migrate import alembic_config, migrate
from tests.support.results import measured, spec_of
from tests.support.samples import passing_result


def in_python(spec, memory=None, **changes):
    unknown = {"stack_bytes": memory, "heap_bytes": memory}
    operations = passing_result(spec).operations
    figures = {name: dict(one) | unknown for name, one in operations.items()}
    return passing_result(spec, operations=figures, size=None, **changes)


def test_the_api_the_pages_and_grafana_have_no_figure(api):
    lease = api.claim(api.submit(name="kyber-py"))
    api.tell(lease, "result", in_python(lease.spec)).raise_for_status()
    api.publish(lease.job_id)
    encaps = api.get("/api/v1/jobs/1").json()["result"]["operations"]["encaps"]
    assert (encaps["stack_bytes"], encaps["heap_bytes"]) == (None, None)
    for column in ("stack_bytes", "ram_bytes"):
        assert api.sql(f"SELECT DISTINCT {column} FROM grafana_public.leaderboard") == [None]
    for path in ("/jobs", "/jobs/1", "/entries/1", "/leaderboard"):
        assert ">0</td>" not in api.get(path).raise_for_status().text, path


def test_the_gate_compares_only_what_both_sides_measured():
    spec = spec_of("x86-64")
    for base, head in ((in_python(spec), measured(spec)), (measured(spec), in_python(spec))):
        assert {one.metric for one in changes_between(base, head, {}, Thresholds())} == {"cycles"}


def test_the_terminal_has_no_figure(capsys):
    spec = spec_of("x86-64")
    print_report(Report.of([in_python(spec)]), as_json=False)
    (line,) = (one for one in capsys.readouterr().out.splitlines() if "encaps" in one)
    assert line.split() == ["encaps", "1,000,200"]


def test_stored_zeros_become_null(api, database_url):
    for name, result in (("kyber-py", None), ("ref", passing_result)):
        lease = api.claim(api.submit(name=name))
        gated = in_python(lease.spec, 0, comparison={"base": in_python(lease.spec, 0)})
        api.tell(lease, "result", result(lease.spec) if result else gated).raise_for_status()
    backup = BytesIO()
    back_up(api.database.engine.url.render_as_string(hide_password=False), backup)
    restore(database_url, backup)
    with alembic_config(database_url) as config:
        command.downgrade(config, "0010")
    migrate(database_url)
    with closing(Database(database_url)) as database, database.transaction() as session:
        python, c = map(load_results(session, [1, 2]).get, (1, 2))
    figures = (one.operations["decaps"] for one in (python, python.comparison.base, c))
    memory = [(one.stack_bytes, one.heap_bytes) for one in figures]
    assert memory == [(None, None), (None, None), (10_312, 0)]
