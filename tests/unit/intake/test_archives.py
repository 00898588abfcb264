"""Archives as people make them give the same result as a clean one."""

import codecs
import unicodedata

import pytest

from pqfarm.intake.inspection import inspect_archive, inspect_files, inspect_folder
from tests.support.packing import Link, as_tar, as_zip, files_of
from tests.support.runs import pqfarm

LAYOUT_NAMES = ["pqm4", "pqclean", "nist", "supercop", "pqm4-2018", "library"]


def essence(intake):
    assert not intake.unusable
    return [
        (one.scheme.id, one.name, one.layout, one.licence, one.credit, one.tree.hash)
        for one in intake.implementations
    ]


def renamed(change):
    return lambda files: {change(name): content for name, content in files.items()}


def rewritten(change):
    return lambda files: {
        name: content if isinstance(content, Link) else change(content)
        for name, content in files.items()
    }


def littered(*names):
    def litter(files):
        folders = {name[: name.rfind("/") + 1] for name in files}
        return files | {folder + name: b"\0\5\x16\7" for folder in folders for name in names}

    return litter


def with_macosx(files):
    return files | {f"__MACOSX/{name}": b"\0\5\x16\7" for name in files}


HABITS = {
    "a wrapping folder": renamed(lambda name: f"submission-v2/{name}"),
    "a leading dot": renamed(lambda name: f"./{name}"),
    "spaces and accents": renamed(lambda name: f"Mon schéma (copie 2)/{name}"),
    "backslashes": renamed(lambda name: f"top/{name}".replace("/", "\\")),
    "__MACOSX": with_macosx,
    ".DS_Store": littered(".DS_Store", "._api.h", "Thumbs.db"),
    "stale objects": littered("kem.o", "libpqm4.a", "kem.c~"),
    "a .git folder": littered(".git/objects/api.h", ".gitignore"),
    "CRLF": rewritten(lambda text: text.replace(b"\n", b"\r\n")),
    "a byte-order mark": rewritten(lambda text: codecs.BOM_UTF8 + text),
    "UTF-16": rewritten(lambda text: text.decode().encode("utf-16")),
}


@pytest.mark.parametrize("layout", LAYOUT_NAMES)
def test_each_format_gives_what_the_folder_gives(copy_of, layout):
    files, clean = files_of(layout), essence(inspect_folder(copy_of(layout)))
    assert essence(inspect_archive(as_zip(files), "a.zip")) == clean
    assert essence(inspect_archive(as_tar(files, "gz"), "a.tar.gz")) == clean
    assert essence(inspect_archive(as_tar(files, "xz"), "a.tar.xz")) == clean
    assert essence(inspect_archive(as_tar(files, "gz"), "misnamed.zip")) == clean


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("layout", LAYOUT_NAMES)
def test_a_habit_changes_nothing(layout, habit):
    files = files_of(layout)
    clean = essence(inspect_archive(as_zip(files), "a.zip"))
    for pack in (as_zip, as_tar):
        assert essence(inspect_archive(pack(HABITS[habit](files)), "a.zip")) == clean


def test_an_accent_has_one_spelling():
    def names(form):
        name = unicodedata.normalize(form, "crypto_kem/toykem/ref/clé.h")
        (found,) = inspect_files(files_of("supercop") | {name: b""}).implementations
        return found.tree.files

    assert names("NFD") == names("NFC")
    assert "clé.h" in names("NFD")


def test_all_the_habits_at_once_build_and_pass(tmp_path):
    files = files_of("pqclean")
    source = files.pop("crypto_kem/toy-kem/clean/kem.c")
    files["crypto_kem/toy-kem/clean/clé secrète.c"] = "/* © été */\n".encode("latin-1") + source
    for habit in ("CRLF", "stale objects", ".DS_Store", "spaces and accents", "backslashes"):
        files = HABITS[habit](files)
    archive = tmp_path / "mon schéma.zip"
    archive.write_bytes(as_zip(files))
    results = pqfarm("run", archive, "--quick", "--json").document["results"]
    assert [(one["verdict"], one["kat"]["records"]) for one in results] == [("pass", 2)] * 2


def test_one_folder_of_a_checkout_has_its_links_resolved_and_its_licence(copy_of):
    checkout = copy_of("pqm4")
    folder = checkout / "crypto_kem/toy-kem/m4"
    (folder / "unused.h").symlink_to("../gone.h")
    (found,) = inspect_folder(folder).implementations
    assert found.tree.files["kem.c"] == files_of("pqm4")["mupq/crypto_kem/toy-kem/ref/kem.c"]
    assert (found.licence, found.credit) == ("CC0-1.0", "The pqfarm authors")
    assert found.warnings == ("The link unused.h points to ../gone.h, which does not exist.",)
