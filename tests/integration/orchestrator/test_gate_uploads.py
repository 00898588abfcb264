"""`pqfarm gate --project` sends the commit and nothing else."""

import pytest
from alembic import command

from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.storage.migrate import alembic_config
from tests.support.checkouts import git


def stored(api):
    return b"\n".join(api.sql("SELECT content FROM blobs"))


def test_what_git_does_not_track_stays_at_home(api, pushes):
    fast = pushes.folder / "fast"
    fast.mkdir()
    (pushes.folder / ".gitignore").write_text("ignored.txt\n")
    (fast / "link.txt").symlink_to("../beside.txt")
    (fast / "hidden.txt").write_text("as committed")
    pushes.commit("Start")
    pushes.git("update-index", "--assume-unchanged", "fast/hidden.txt")
    for name in ("untracked.txt", "ignored.txt", "../beside.txt", "hidden.txt"):
        (fast / name).write_text(f"my password in {name}")
    (pushes.folder / "LICENSE").write_text("SPDX-License-Identifier: MIT")

    assert pushes.gate() == 0
    assert b"my password" not in stored(api)
    assert b"as committed" in stored(api)
    assert api.sql("SELECT licence FROM submissions") == [None]


def test_an_untracked_project_file_sets_no_threshold(pushes):
    pushes.commit("Start")
    pushes.commit("Slow down", cycles=1_100_000)
    (pushes.folder / "fast/pqfarm.toml").write_text('version = 1\n[gate]\ncycles = "50%"\n')
    assert pushes.gate(what="fast", scheme="ml-kem-768") == 1


def test_files_are_sent_as_the_commit_holds_them(api, pushes, tmp_path, monkeypatch):
    fast = pushes.folder / "fast"
    fast.mkdir()
    (fast / ".gitattributes").write_text("*.txt export-ignore export-subst filter=decrypt\n")
    (fast / "notes.txt").write_text("sealed $Format:%ae$")
    settings = '[filter "decrypt"]\nsmudge = sed s/sealed/opened/\nclean = sed s/opened/sealed/\n'
    (tmp_path / "gitconfig").write_text(settings)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    pushes.commit("Start")
    (fast / "notes.txt").unlink()
    pushes.git("checkout", "fast/notes.txt")

    assert pushes.gate() == 0
    assert b"sealed $Format:%ae$" in stored(api)


def test_a_submodule_is_sent_as_it_is_pinned(api, pushes):
    inner = pushes.folder / "fast/inner"
    inner.mkdir(parents=True)
    (inner / "pinned.txt").write_text("as pinned")
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Start"]):
        git(inner, *arguments)
    pushes.commit("Start")
    (inner / "untracked.txt").write_text("my password")

    assert pushes.gate() == 0
    assert b"as pinned" in stored(api)
    assert b"my password" not in stored(api)


def test_a_link_back_into_the_work_tree_is_refused(api, pushes):
    (pushes.folder / "fast").mkdir()
    (pushes.folder / "fast/link.txt").symlink_to(pushes.folder / "untracked.txt")
    pushes.commit("Start")
    (pushes.folder / "untracked.txt").write_text("my password")
    with pytest.raises(BadInput, match=r"The link link\.txt points to"):
        pushes.gate()
    assert stored(api) == b""


def test_a_folder_that_is_not_committed_is_refused(pushes):
    pushes.commit("Start", name="old")
    pushes.commit("Add another")
    pushes.git("reset", "HEAD^")
    with pytest.raises(BadInput, match="fast is not in the commit"):
        pushes.gate(what="fast")


def test_what_was_stored_from_a_work_tree_is_withheld_until_a_commit_vouches_for_it(
    api, pushes, postgres
):
    pushes.push("Good")
    pushes.push("Masked", cycles=1_100_000)
    pushes.accept(pushes.steps()[0])
    pushes.send("PUT", public=True, licence="MIT")
    steps = pushes.steps()
    with alembic_config(postgres.url("orchestrator")) as config:
        command.downgrade(config, "0010")
        command.upgrade(config, "head")
    api.database.engine.dispose()  # Its prepared statements are of the old tables.

    def status(job_id, caller):
        return api.get(f"/api/v1/jobs/{job_id}/sources", caller).status_code

    assert pushes.steps() == steps
    assert [status(2, caller) for caller in (None, "other submitter", "submit")] == [403, 403, 200]
    assert status(1, None) == 200, "it was sent as the next commit's base too"
    assert pushes.gate() == 0
    assert status(2, None) == 200
