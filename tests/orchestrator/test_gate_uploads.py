"""`pqfarm gate --project` sends the commit and nothing else."""

import pytest

from pqfarm.errors import BadInput
from tests.gate.checkouts import git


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
    for command in (["init"], ["add", "."], ["commit", "--message", "Start"]):
        git(inner, *command)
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
