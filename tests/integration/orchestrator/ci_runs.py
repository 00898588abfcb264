"""Sends a project's commits as CI does, and answers their jobs as an agent does."""

from hashlib import sha1

from pqfarm.gate.judging import judge
from pqfarm.gate.steps import Steps
from pqfarm.gate.thresholds import Thresholds
from tests.support.results import measured
from tests.support.runs import BOARD


def sha(number):
    return sha1(b"%d" % number).hexdigest()


class Ci:
    """Commits are numbered in the order of time. Their sources are just their cycles."""

    def __init__(self, api, name="lattice"):
        self.api, self.name = api, name
        self.named = {"name": "fast"}
        self.cycles, self._by_hash = {}, {}
        assert self.configure().status_code == 200

    def send(self, method, path="", caller="submit", **body):
        url, headers = f"/api/v1/projects/{self.name}{path}", self.api.headers(caller)
        return self.api.http.request(method, url, json=body, headers=headers)

    def configure(self, caller="submit", **settings):
        return self.send("PUT", caller=caller, **settings)

    def queue(self, number, cycles, base=None, branch="main", subject="A change", caller="submit"):
        self.cycles[number] = cycles
        request = {
            "project": self.name,
            "head": {"implementations": [self._sources(number, caller)], "targets": [BOARD]},
            "commit": self._commit(number, branch, subject),
        }
        if base is not None:
            request["base"] = [self._sources(base, caller)]
            request["base_commit"] = self._commit(base, "main", "The base")
        return self.api.post("/gates", caller, request)

    def push(self, *arguments, **keys):
        """Returns the leases of all the jobs that it made, the head's last."""
        reply = self.queue(*arguments, **keys)
        assert reply.status_code == 201, reply.text
        queued = self.api.sql("SELECT id FROM jobs WHERE state = 'queued' ORDER BY id")
        return [self._answer(job_id) for job_id in queued]

    def steps(self, query=""):
        reply = self.api.get(f"/api/v1/projects/{self.name}/steps?{query}")
        return Steps.model_validate(reply.json()).steps

    def outcome(self, lease, branch, base):
        steps = self.steps(f"branch={branch}&base={sha(base)}")
        return judge(self.api.job(lease.job_id).result, Thresholds(), steps).outcome

    def _answer(self, job_id):
        lease = self.api.claim(job_id, target=BOARD)
        spec = lease.spec
        base = spec.baseline.result if spec.baseline else None
        result = measured(spec, self._by_hash[spec.implementation.source_hash], base=base)
        assert self.api.tell(lease, "result", result).json() == {"accepted": True}
        return lease

    def _sources(self, number, caller):
        source_hash = self.api.upload({"kem.c": b"%d" % self.cycles[number]}, caller)
        self._by_hash[source_hash] = self.cycles[number]
        return {"scheme": "ml-kem-768", "source_hash": source_hash} | self.named

    def _commit(self, number, branch, subject):
        moment = f"2026-01-01T{number // 60:02}:{number % 60:02}:00Z"
        return {"branch": branch, "sha": sha(number), "subject": subject, "committed_at": moment}
