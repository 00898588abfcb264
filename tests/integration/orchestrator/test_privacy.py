"""Walks every route and page, those of tomorrow too, while a private submission exists."""

import re

import pytest

from tests.integration.orchestrator.private_work import JOBS, PASSED, QUEUED, PrivateWork
from tests.integration.orchestrator.routes import all_routes

_NAMES_ONE = re.compile(r"{(job|submission)_id}")


def walk(api, work, token=None, user=None, only=None):
    """Yields each route with a reply to it."""
    headers = {"Authorization": f"Bearer {api.tokens[token]}"} if token else {}
    browser = api.browser(user)
    csrf = browser.csrf
    routes = [each for each in all_routes(api.http.app) if only in (None, each.method)]
    for route in sorted(routes, key=lambda route: route.path == "/sign-out"):
        for job in JOBS if "{job_id}" in route.path else [PASSED]:
            values, body = work.values(job, route), work.body(job, route)
            content = {}
            if route.method != "GET":
                as_form = route.is_page or body is None
                content = {"data": {"csrf": csrf, "licence": "MIT"}} if as_form else {"json": body}
            for query in route.queries(values):
                address = route.address(values)
                yield (
                    route,
                    browser.request(
                        route.method, address, params=query, headers=headers, **content
                    ),
                )


def marks_in(reply, work):
    """Those that the caller sent, and was merely given back, are no news to it."""
    sent = str(reply.request.url) + reply.request.read().decode()
    shown = reply.text + str(reply.headers)
    return {mark for mark in work.marks if mark in shown and mark not in sent}


@pytest.mark.parametrize(
    "caller",
    [{}, {"token": "other submitter"}, {"user": "other submitter"}, {"token": "other agent"}],
    ids=["nobody", "a member's token", "a member's browser", "an agent"],
)
def test_no_route_reaches_a_private_submission(api, caller):
    work = PrivateWork(api)
    before = work.rows()
    for route, reply in walk(api, work, **caller):
        assert reply.status_code < 500, route
        assert marks_in(reply, work) == set(), route
        if _NAMES_ONE.search(route.path):
            to_sign_in = reply.headers.get("location", "").startswith("/sign-in")
            assert reply.is_client_error or to_sign_in, route
    assert work.rows() == before


@pytest.mark.parametrize("caller", [{"token": "submit"}, {"user": "admin"}, {}], ids=str)
def test_the_same_walk_finds_it_all_as_its_owner_an_admin_or_once_it_is_published(api, caller):
    work = PrivateWork(api)
    if not caller:
        work.publish()
    found = [marks_in(reply, work) for _, reply in walk(api, work, only="GET", **caller)]
    assert set().union(*found) == work.marks


@pytest.mark.parametrize("caller", [{"token": "submit"}, {"user": "admin"}], ids=str)
def test_no_cache_may_store_a_reply_but_for_a_public_badge(api, caller):
    for route, reply in walk(api, PrivateWork(api), only="GET", **caller):
        if not route.path.startswith("/badges/"):
            assert reply.headers["cache-control"] == "no-store", route


def test_what_is_published_can_be_changed_by_no_one_else(api):
    work = PrivateWork(api)
    work.publish()
    before = work.rows()
    for route, reply in walk(api, work, token="other submitter"):
        if route.method != "GET" and _NAMES_ONE.search(route.path):
            assert reply.is_client_error, route
    assert work.rows() == before


def test_a_private_submission_is_answered_like_one_that_never_was(api):
    paths = ("/api/v1/submissions/1", "/api/v1/jobs/1", "/submissions/1", "/jobs/1")
    absent = [api.get(path, "other submitter") for path in paths]
    PrivateWork(api)
    for path, earlier in zip(paths, absent, strict=True):
        reply = api.get(path, "other submitter")
        assert (reply.status_code, reply.text) == (404, earlier.text)


def test_what_a_submitter_wrote_is_text_on_every_page(api):
    markup = "\"'><img src=x>"
    work = PrivateWork(api, suffix=markup)
    work.publish()
    escaped = set()
    for route, reply in walk(api, work, user="submit", only="GET"):
        assert reply.headers["x-content-type-options"] == "nosniff"
        assert "default-src 'none'" in reply.headers["content-security-policy"]
        if re.search("html|xml", reply.headers.get("content-type", "")):
            assert "<img src=x>" not in reply.text, route
            escaped |= set(re.findall(r"marked-(\w+)&#34;&#39;&gt;&lt;img", reply.text))
    assert escaped == {"name", "code", "log", "finding", "licence", "credit"}


@pytest.mark.parametrize("forgery", ["no proof", "another's proof", "another site"])
def test_no_forged_form_changes_anything(api, forgery):
    work = PrivateWork(api)
    browser = api.browser("admin")
    fields, headers = {
        "no proof": ({}, {}),
        "another's proof": ({"csrf": api.browser("submit").csrf}, {}),
        "another site": ({"csrf": browser.csrf}, {"Sec-Fetch-Site": "same-site"}),
    }[forgery]
    fields |= {"name": "x", "note": "x", "role": "member", "licence": "MIT"}
    before = work.rows(), api.sql("SELECT name FROM tokens ORDER BY id")
    for route in all_routes(api.http.app):
        if route.method == "GET" or (headers and not route.is_page):
            continue
        address = route.address(work.values(QUEUED, route))
        reply = browser.request(route.method, address, data=fields, headers=headers)
        assert reply.is_client_error, route
        if route.is_page and (headers or not route.path.startswith(("/sign-in", "/invitations"))):
            assert reply.status_code == 403, route
    assert (work.rows(), api.sql("SELECT name FROM tokens ORDER BY id")) == before
    assert browser.submit(f"/jobs/{QUEUED}/cancel").status_code == 303
