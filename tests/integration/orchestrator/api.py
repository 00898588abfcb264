"""Drives the API as its callers do."""

import re
from uuid import uuid4

from fastapi.testclient import TestClient
from sqlalchemy import text

from pqfarm.model.sources import SourceTree
from pqfarm.wire.leases import Lease
from pqfarm.wire.submissions import Job
from pqfarm_orchestrator.identity.browser_sessions import COOKIE, open_session
from pqfarm_orchestrator.identity.people import find_user
from pqfarm_orchestrator.identity.tokens import issue_token
from pqfarm_orchestrator.storage.tables.accounts import Scope
from pqfarm_orchestrator.storage.tables.schema import metadata


class Browser(TestClient):
    """Keeps its cookies, and follows no redirect."""

    def __init__(self, app, address="192.0.2.1"):
        super().__init__(app, follow_redirects=False, client=(address, 50000))

    @property
    def csrf(self):
        found = re.search(r'name="csrf" value="(\w+)"', self.get("/account").text)
        return found[1] if found else ""

    def submit(self, path, files=None, **fields):
        """Posts a form as one of the farm's pages would, and fetches its outcome if it has one."""
        hidden = {"csrf": self.csrf, "idempotency_key": uuid4().hex}
        reply = self.post(path, data=hidden | fields, files=files)
        onward = reply.headers.get("location", "")
        return self.get(onward) if re.search(r"\?outcome=|^/submit/\d", onward) else reply


class Api:
    def __init__(self, http, database):
        self.http = http
        self.database = database
        with database.transaction() as session:
            self.tokens = {scope.value: issue_token(session, scope.value, scope) for scope in Scope}
            self.tokens["other agent"] = issue_token(session, "other agent", Scope.AGENT)
            self.tokens["other submitter"] = issue_token(session, "other submitter", Scope.SUBMIT)
            session.execute(text("UPDATE users SET hardware = true WHERE name = 'submit'"))

    def browser(self, user=None, **keys):
        browser = Browser(self.http.app, **keys)
        if user:
            with self.database.transaction() as session:
                cookie = open_session(session, find_user(session, user))
            browser.cookies.set(COOKIE, cookie, domain="testserver.local")
        return browser

    def headers(self, caller):
        return {
            "Authorization": f"Bearer {self.tokens[caller]}",
            "Content-Type": "application/json",
        }

    def post(self, path, caller, body=None):
        document = body.model_dump(mode="json") if hasattr(body, "model_dump") else body
        return self.http.post(f"/api/v1{path}", json=document, headers=self.headers(caller))

    def get(self, path, caller="submit"):
        """A route of the API or a page, by its whole path."""
        return self.http.get(path, headers=self.headers(caller) if caller else {})

    def upload(self, files, caller="submit"):
        return self.post("/sources", caller, SourceTree(files=files)).json()["hash"]

    def submit(
        self, target="x86-64", scheme="ml-kem-768", name="ref", files=None, caller="submit", **more
    ):
        named = {
            "scheme": scheme,
            "name": name,
            "source_hash": files and self.upload(files, caller),
        }
        reply = self.post(
            "/submissions", caller, {"implementations": [named], "targets": [target], **more}
        )
        assert reply.status_code == 201, reply.text
        return reply.json()["jobs"][0]["id"]

    def publish(self, job_id):
        submission = self.job(job_id).submission_id
        self.sql(f"UPDATE submissions SET published_at = now() WHERE id = {submission}")

    def try_claim(self, board="one", target="x86-64", nonce=None, caller="agent"):
        body = {"board": {"name": board, "target": target}, "nonce": str(nonce or uuid4())}
        return self.post("/claims", caller, body)

    def claim(self, job_id, **keys):
        """A board gets the most urgent job, so this one is that for a moment."""
        self.sql(f"UPDATE jobs SET priority = priority + 1000 WHERE id = {job_id}")
        reply = self.try_claim(**keys)
        self.sql(f"UPDATE jobs SET priority = priority - 1000 WHERE id = {job_id}")
        assert reply.status_code == 200, reply.text
        lease = Lease.model_validate(reply.json())
        assert lease.job_id == job_id
        return lease

    def tell(self, lease, what, body=None, caller="agent"):
        return self.post(f"/jobs/{lease.job_id}/attempts/{lease.fence}/{what}", caller, body)

    def job(self, job_id):
        return Job.model_validate(self.get(f"/api/v1/jobs/{job_id}", "admin").json())

    def log(self, job_id):
        return self.get(f"/api/v1/jobs/{job_id}/log", "admin").text

    def sql(self, statement):
        """The first column of the rows that it returns."""
        with self.database.transaction() as session:
            reply = session.execute(text(statement))
            return list(reply.scalars()) if reply.returns_rows else None


def emptied(app):
    database = app.state.farm.database
    with database.transaction() as session:
        for table in reversed(metadata.sorted_tables):
            session.execute(text(f"DELETE FROM {table.name}"))
        session.execute(text("SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'"))
    return Api(TestClient(app), database)
