"""A git URL with a ref, fetched from a repository that the test makes."""

import subprocess

import pytest

from pqfarm.model.errors import BadInput
from pqfarm_cli.arguments.selection import select
from tests.support.runs import HOST, pqfarm


@pytest.fixture
def repository(copy_of):
    """The tag v1 has `m4` and `ref`; the head has only `ref`. Gives its URL, and v1's commit."""
    folder = copy_of("pqm4")

    def git(*arguments):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True)

    git("init", "--quiet")
    git("add", ".")
    git("commit", "--quiet", "-m", "Both")
    git("tag", "v1")
    git("rm", "--quiet", "-r", "crypto_kem")
    git("commit", "--quiet", "-m", "One")
    return f"file://{folder}", git("rev-parse", "v1").strip()


@pytest.mark.parametrize(
    ("suffix", "names"),
    [
        ("", ["ref"]),
        ("#v1", ["m4", "ref"]),
        ("@v1", ["m4", "ref"]),
        ("#{commit}", ["m4", "ref"]),
        ("#{commit:.7}", ["m4", "ref"]),
        ("#v1:crypto_kem/toy-kem/m4", ["m4"]),
    ],
)
def test_the_ref_chooses(repository, suffix, names):
    url, commit = repository
    selection = select(url + suffix.format(commit=commit), None)
    assert [one.implementation.name for one in selection] == names
    assert {one.licence for one in selection} == {"CC0-1.0"}


@pytest.mark.parametrize(
    ("suffix", "said"),
    [("#v2", "v2"), ("-gone", "git fetch failed"), ("#v1:../..", "has no folder")],
)
def test_what_is_not_there_is_named(repository, suffix, said):
    with pytest.raises(BadInput, match=said):
        select(repository[0] + suffix, None)


def test_it_runs(repository):
    ran = pqfarm("run", f"{repository[0]}#v1", "ref", "--target", HOST, "--quick", "--json")
    assert (ran.status, ran.result["implementation"]) == (0, "ref")
