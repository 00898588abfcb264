"""Dependencies come only as they are pinned, and none of their code runs as they do."""

import hashlib
import json
import tarfile
import uuid
import zipfile

import pytest

from pqfarm.catalogue.schemes import catalogue
from pqfarm_agents.build.languages import crates, npm, python
from pqfarm_agents.system.outcomes import Failed
from pqfarm_cli.arguments.selection import select
from tests.integration.hosts.templates import only_finding

HASH = f"--hash=sha256:{'ab' * 32}"
REQUIREMENTS = f"""# locked
first==1.0 \\
    {HASH}
    # via x
second[extra]==2.1 ; os_name == 'posix' {HASH}
"""


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A folder that stands in for the registry."""
    (folder := tmp_path / "index").mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    return folder


def pin(name, path):
    return f"{name}==1.0 --hash=sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}"


def make_wheel(index):
    """Under a new name each time, so that no cache holds it."""
    name = f"base_{uuid.uuid4().hex}"
    with zipfile.ZipFile(path := index / f"{name}-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("base_point.py", "U = 9")
        info = f"{name}-1.0.dist-info"
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/RECORD", "")
    return name, path


def test_a_wheel_is_downloaded_once_and_only_with_its_hash(template, index):
    name, path = make_wheel(index)
    module = template("python").replace("adapter.py", "(9)", "__import__('base_point').U")
    (module.folder / "requirements.txt").write_text(f"{name}==1.0 {HASH}")
    assert only_finding(module.run(), "fail").kind == "bad-dependency"
    (module.folder / "requirements.txt").write_text(pin(name, path))
    assert module.run().verdict == "pass"
    path.unlink()
    assert module.append("adapter.py", "# edited").run().verdict == "pass"


def test_a_source_package_is_refused_and_not_run(template, index, tmp_path):
    (tmp_path / "setup.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with tarfile.open(path := index / "sourced-1.0.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "setup.py", "sourced-1.0/setup.py")
    module = template("python").append("requirements.txt", pin("sourced", path))
    assert only_finding(module.run(), "fail").kind == "bad-dependency"
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "saved",
    [
        REQUIREMENTS.encode(),
        REQUIREMENTS.replace("\n", "\r\n").encode("utf-8-sig"),
        REQUIREMENTS.replace("\n", " \r\n").encode("utf-16"),
        REQUIREMENTS.replace("locked", "fermé").replace("    ", "\t").encode("cp1252"),
    ],
)
def test_requirements_are_read_however_they_were_saved(saved):
    assert python.read_requirements(saved) == [
        f"first==1.0 {HASH}",
        f"second==2.1 ; os_name == 'posix' {HASH}",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "first",
        "first==1.0",
        f"first>=1.0 {HASH}",
        f"first==1.0.tar.gz {HASH}",
        f"first @ file:///first.whl {HASH}",
        f"first==1.0 ; os_name == 'posix' --config-settings=a=b {HASH}",
        "--index-url file:///index",
        "-e .",
    ],
)
def test_a_requirement_that_is_not_a_plain_pin_is_refused(line):
    with pytest.raises(Failed, match="is not NAME==VERSION"):
        python.read_requirements(line.encode())


def test_a_crate_from_anywhere_else_is_refused():
    lock = '[[package]]\nname = "a"\nversion = "1.0.0"\nsource = "git+file:///a#0"'
    with pytest.raises(Failed, match="not from Cargo's own registry"):
        crates.read_lock(lock.encode())
    with pytest.raises(Failed, match="not valid TOML"):
        crates.read_lock(b"<<<<<<< HEAD")


@pytest.mark.parametrize(
    ("folder", "version", "integrity"),
    [
        ("node_modules/a", "file:../a", "sha512-x"),
        ("node_modules/a", "1.0.0-a.tgz", "sha512-x"),
        ("node_modules/a", "1.0.0", ""),
        ("node_modules/../a", "1.0.0", "sha512-x"),
    ],
)
def test_an_npm_package_from_anywhere_else_is_refused(folder, version, integrity):
    lock = {"packages": {folder: {"version": version, "integrity": integrity}}}
    with pytest.raises(Failed, match="not a package of the registry"):
        npm.read_lock(json.dumps(lock).encode())


def test_each_contender_pins_the_package_that_it_is_named_after():
    readers = {
        "requirements.txt": python.read_requirements,
        "Cargo.lock": crates.read_lock,
        "package-lock.json": npm.read_lock,
    }
    for scheme, entry in catalogue().items():
        for name in entry.contenders:
            files = catalogue()[scheme].load(name).tree.files
            (pins,) = (read(files[file]) for file, read in readers.items() if file in files)
            assert name in str(pins)


def test_a_contender_runs_only_when_it_is_named():
    def names(*arguments):
        return {one.implementation.name for one in select(*arguments)}

    assert names("ml-kem-768", None).isdisjoint({"kyber-py", "cryptography"})
    assert (
        names("ml-kem-768/kyber-py", None) == names("ml-kem-768", None, ["kyber*"]) == {"kyber-py"}
    )
