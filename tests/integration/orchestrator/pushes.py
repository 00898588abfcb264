"""`pqfarm gate --project` on a real repository and database, with a scripted agent.

An implementation's `script.json` says what the agent is to find.
"""

import json
from contextlib import redirect_stdout
from io import StringIO

import pytest
import typer
from fastapi.testclient import TestClient

from pqfarm.gate.steps import Steps
from pqfarm.model.results import Comparison, PairedTiming
from pqfarm.model.statistics import Ratio
from pqfarm.wire.submissions import API_PREFIX
from pqfarm_cli.commands.gate import gate
from pqfarm_cli.remote.client import Client
from pqfarm_cli.remote.waiting import StillWaiting, wait_for
from pqfarm_orchestrator.records.sources import load_file
from tests.support.checkouts import git
from tests.support.results import measured
from tests.support.runs import BOARD, HOST
from tests.support.samples import failing_result

_API_H = """
#define CRYPTO_PUBLICKEYBYTES 1184
#define CRYPTO_SECRETKEYBYTES 2400
#define CRYPTO_CIPHERTEXTBYTES 1088
#define CRYPTO_BYTES 32
int crypto_kem_keypair(unsigned char *pk, unsigned char *sk);
int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);
"""
_KEM_C = '#include "api.h"\n' + _API_H.split("32\n")[1].replace(";", " { return 0; }")


class Pushes:
    def __init__(self, api, folder, monkeypatch):
        self.api, self.folder = api, folder
        self.caller, self._answers = "submit", True
        self.load, self.noise = 1, 1
        """On a host: what all ticks are multiplied by, and what the head's are besides."""
        folder.mkdir()
        (folder / "pqfarm.toml").write_text('version = 1\nscheme = "ml-kem-768"\n')
        self.git("init", "--initial-branch=main")
        monkeypatch.setattr(Client, "from_environment", self._client)
        monkeypatch.setattr("pqfarm_cli.gate.project.wait_for", self._answer_and_wait)

    def git(self, *arguments):
        return git(self.folder, *arguments)

    def commit(self, subject, name="fast", **script):
        """The script's keys are `cycles`, `stack`, `verdict` and `leaks`."""
        own = self.folder / name
        own.mkdir(exist_ok=True)
        (own / "api.h").write_text(_API_H)
        (own / "kem.c").write_text(_KEM_C)
        (own / "script.json").write_text(json.dumps(script))
        self.git("add", ".")
        self.git("commit", "--allow-empty", "--message", subject)
        return self.git("rev-parse", "HEAD")

    def gate(self, *targets, what=".", **options):
        """Returns the exit status, and keeps the report."""
        what, targets = str(self.folder / what), list(targets or [BOARD])
        with redirect_stdout(StringIO()) as printed, pytest.raises(typer.Exit) as ended:
            gate(what, project="lattice", target=targets, as_json=True, **options)
        self.report = json.loads(printed.getvalue())
        return ended.value.exit_code

    def queue(self, *targets):
        """As `gate`, but no agent answers."""
        self._answers = False
        with pytest.raises(StillWaiting):
            self.gate(*targets)
        self._answers = True

    def push(self, subject, *targets, **script):
        self.commit(subject, **script)
        return self.gate(*targets)

    def send(self, method, path="", caller="submit", **body):
        url = f"{API_PREFIX}/projects/lattice{path}"
        return self.api.http.request(method, url, json=body, headers=self.api.headers(caller))

    def steps(self, caller="submit"):
        reply = self.api.get(f"{API_PREFIX}/projects/lattice/steps", caller)
        return Steps.model_validate(reply.json()).steps

    def moves(self):
        return [(step.subject, step.before, step.after) for step in self.steps()]

    def accept(self, step):
        self.send("PUT", f"/steps/{step.id}/acceptance", reason="Masking").raise_for_status()

    def answer(self, only_on=None):
        for job_id in self.api.sql("SELECT id FROM jobs WHERE state = 'queued' ORDER BY id"):
            target = self.api.job(job_id).target
            if only_on not in (None, target):
                continue
            lease = self.api.claim(job_id, board=target, target=target)
            assert self.api.tell(lease, "result", self._result(lease.spec)).json()["accepted"]

    def _client(self):
        client, headers = Client("http://testserver", None), self.api.headers(self.caller)
        client._http = _WithoutTimeouts(self.api.http.app, client.url + API_PREFIX, headers=headers)
        return client

    def _answer_and_wait(self, client, submission, seconds):
        if not self._answers:
            raise StillWaiting
        self.answer()
        return wait_for(client, client.submission(submission.id), seconds)

    def _script(self, spec):
        with self.api.database.transaction() as session:
            script = load_file(session, spec.implementation.source_hash, "script.json")
        return {"cycles": 1_000_000, "stack": 4_000, "leaks": []} | json.loads(script)

    def _result(self, spec):
        script = self._script(spec)
        if verdict := script.get("verdict"):
            result = failing_result(spec, "It is wrong, or too large.", verdict)
        else:
            leak = {"kind": "secret-branch", "severity": "warning", "message": "A branch."}
            leaks = [leak | {"function": name, "file": "kem.c"} for name in script["leaks"]]
            cycles = round(script["cycles"] * self.load * self.noise)
            result = measured(spec, cycles, script["stack"], findings=leaks)
        if not spec.baseline or verdict == "fail":
            return result
        base = spec.baseline.result or self._result(spec.of_base())
        timings = self._timings(spec, script) if spec.target == HOST else {}
        return result.model_copy(update={"comparison": Comparison(base=base, timings=timings)})

    def _timings(self, spec, script):
        def timing(ratio, ticks):
            around = Ratio(median=ratio, low=ratio * 0.95, high=ratio * 1.05)
            return PairedTiming(ratio=around, pairs=90, base_cycles=round(ticks * self.load))

        before = self._script(spec.of_base())["cycles"]
        timings = dict.fromkeys(spec.scheme.kind.operations, timing(1, 1_000_000))
        return timings | {"encaps": timing(script["cycles"] * self.noise / before, before)}


class _WithoutTimeouts(TestClient):
    """The test client warns of them."""

    def request(self, *arguments, timeout=None, **keys):
        return super().request(*arguments, **keys)
