"""Fetches sources with the user's own git, into a folder that lasts for one block."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pqfarm.model.errors import BadInput, FarmError
from pqfarm_cli.output.terminal import plain, say

_PATIENCE_SECONDS = 600
_ADDRESS = re.compile(r"(git\+)?(https?|ssh|git|file)://|[\w.-]+@[\w.-]+:")
# An @ before the path belongs to a user's name.
_AT_REF = re.compile(r"((?:\w+://[^/]*/|[^/:]+:(?!//))[^@]*)@(.+)")
_CREDENTIALS = re.compile(r"(?<=://)[^/@\s]+@")
_COMMIT = re.compile(r"[0-9a-f]{4,39}")


def is_git_url(what: str) -> bool:
    return _ADDRESS.match(what) is not None


@contextmanager
def cloned(what: str) -> Iterator[Path]:
    """`what` is URL, URL#REF or URL@REF. A REF may end in `:FOLDER`."""
    url, _, fragment = what.removeprefix("git+").partition("#")
    if not fragment and (parts := _AT_REF.fullmatch(url)):
        url, fragment = parts.groups()
    ref, _, inner = fragment.partition(":")
    name = re.split("[/:]", url.rstrip("/"))[-1].removesuffix(".git").strip(".") or "checkout"
    say(f"Fetching {_CREDENTIALS.sub('', what)}")
    with _empty_folder(name) as checkout:
        git(checkout, "init", "--quiet")
        git(checkout, "remote", "add", "--", "origin", url)
        _check_out(checkout, ref or "HEAD")
        _fill_submodules(checkout)
        folder = (checkout / inner).resolve()
        if not (folder.is_relative_to(checkout) and folder.is_dir()):
            raise BadInput(f"{name} has no folder {inner} at {ref or 'HEAD'}.")
        yield folder


@contextmanager
def as_it_was(folder: Path, ref: str) -> Iterator[Path]:
    """A copy of `folder` at a ref of its own repository, whose work tree stays untouched."""
    top = Path(git(folder, "rev-parse", "--show-toplevel"))
    try:
        commit = git(top, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    except BadInput:
        raise BadInput(f"The repository {top} has no commit named {ref!r}.") from None
    with _empty_folder(top.name) as checkout:
        links = _export(top, commit, checkout)
        earlier = checkout / folder.resolve().relative_to(top)
        # Intake refuses such a link within the folder, but reads META.yml and vectors beside it.
        for link in links:
            leaves = not Path(os.path.realpath(link)).is_relative_to(checkout)
            if leaves and earlier not in link.parents:
                link.unlink()
        if not earlier.is_dir():
            raise BadInput(f"{folder} does not exist at {ref}.")
        yield earlier


def _export(repository: Path, commit: str, into: Path) -> list[Path]:
    """With each submodule whose commit is at hand. Returns the symbolic links."""
    objects = git(repository, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    hashing = git(repository, "rev-parse", "--show-object-format")
    git(into, "init", "--quiet", "--template=", f"--object-format={hashing}")
    (into / ".git/objects/info/alternates").write_text(f"{objects}\n")
    # A filter of the user's may put in what the commit does not hold, such as a decrypted file.
    (into / ".git/info").mkdir()
    (into / ".git/info/attributes").write_text("* -filter\n")
    git(into, "read-tree", "--reset", "-u", commit)
    listing = git(into, "ls-files", "--stage", "-z")
    links = [into / path for path in re.findall(r"(?:^|\0)120000 \w+ 0\t([^\0]+)", listing)]
    for pinned, path in re.findall(r"(?:^|\0)160000 (\w+) 0\t([^\0]+)", listing):
        if (repository / path / ".git").exists():
            try:
                links += _export(repository / path, pinned, into / path)
            except BadInput:
                say(f"Left out the submodule {path}: it lacks {pinned}.")
    return links


@contextmanager
def _empty_folder(name: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="pqfarm-git-") as scratch:
        checkout = Path(scratch).resolve() / name
        checkout.mkdir()
        yield checkout


def _check_out(checkout: Path, ref: str) -> None:
    try:
        git(checkout, "fetch", "--quiet", "--depth=1", "--", "origin", ref)
        commit = "FETCH_HEAD"
    except BadInput:
        if not _COMMIT.match(ref):
            raise
        # A server gives out a commit only by its full name, if at all.
        git(checkout, "fetch", "--quiet", "--tags", "origin")
        commit = ref
    git(checkout, "checkout", "--quiet", commit, "--")


def _fill_submodules(checkout: Path) -> None:
    if (checkout / ".gitmodules").exists():
        try:
            git(checkout, "submodule", "--quiet", "update", "--init", "--recursive")
        except BadInput as error:
            say(f"Going on without some submodules. {error}")


def git(folder: Path, *arguments: str) -> str:
    # In a git hook, these would point every command at the caller's repository.
    inherited = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    environment = {name: value for name, value in os.environ.items() if name not in inherited}
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), "-c", "core.hooksPath=/dev/null", *arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            timeout=_PATIENCE_SECONDS,
        )
    except FileNotFoundError:
        raise FarmError("This needs git. Install it: apt install git") from None
    except subprocess.TimeoutExpired:
        raise FarmError(f"git {arguments[0]} took over {_PATIENCE_SECONDS} s.") from None
    if done.returncode:
        complaint = _CREDENTIALS.sub("", " ".join(done.stderr.split()))
        raise BadInput(f"git {arguments[0]} failed: {plain(complaint)}")
    return done.stdout.removesuffix("\n")
