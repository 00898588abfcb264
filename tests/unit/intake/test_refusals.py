"""What is refused, and with what cause."""

import gzip
import struct
import tarfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pqfarm.intake.inspection import inspect_archive, inspect_files, inspect_folder
from pqfarm.intake.limits import MAX_ARCHIVE_BYTES, MAX_ENTRIES, MAX_UNPACKED_BYTES
from pqfarm.model.errors import BadInput
from tests.support.packing import Link, as_tar, as_zip, files_of
from tests.support.runs import pqfarm

GOOD = files_of("supercop")
FOLDER = "crypto_kem/toykem/ref"
each_format = pytest.mark.parametrize("pack", [as_zip, as_tar])


def refusal(content):
    with pytest.raises(BadInput) as raised:
        inspect_archive(content, "upload.bin")
    return str(raised.value)


@each_format
@pytest.mark.parametrize("name", ["../up.c", "a/../../up.c", "/abs.c", "..\\up.c", "C:\\up.c"])
def test_a_path_that_leaves(pack, name):
    assert "leads outside upload.bin" in refusal(pack(GOOD | {name: b""}))


@each_format
@pytest.mark.parametrize("target", ["/absolute.h", "../../../../up.h", "top/../up.h"])
def test_a_link_that_leaves(pack, target):
    links = {f"{FOLDER}/top": Link("../../.."), f"{FOLDER}/x.h": Link(target)}
    assert f"x.h points to {target}, outside" in refusal(pack(GOOD | links))


@each_format
def test_links_in_a_circle_only_dangle(pack):
    links = {f"{FOLDER}/a.h": Link("b.h"), f"{FOLDER}/b.h": Link("a.h")}
    (found,) = inspect_archive(pack(GOOD | links), "a.zip").implementations
    assert len(found.warnings) == 2


def test_a_link_that_leaves_a_checkout_spoils_only_its_own_folder(copy_of, tmp_path):
    checkout = copy_of("pqm4")
    (tmp_path / "private.h").write_text("private")
    (checkout / "crypto_kem/toy-kem/m4/x.h").symlink_to(tmp_path / "private.h")
    intake = inspect_folder(checkout)
    assert [one.name for one in intake.implementations] == ["ref"]
    assert "outside the checkout" in intake.unusable[0].reason


def test_an_archive_past_the_limit_of_size(tmp_path):
    with (tmp_path / "big.zip").open("wb") as archive:
        archive.truncate(MAX_ARCHIVE_BYTES + 1)
    ran = pqfarm("run", tmp_path / "big.zip")
    assert ran.status == 2
    assert "past the limit of 64 MiB" in ran.stderr


@each_format
def test_an_archive_past_the_limit_of_files(pack):
    files = dict.fromkeys(map(str, range(MAX_ENTRIES + 1)), b"")
    assert "limit of 20,000 files" in refusal(pack(files))


def test_a_stated_size_past_the_limit_is_refused_before_any_is_unpacked():
    """Neither archive holds the bytes that it announces."""
    member = tarfile.TarInfo("zeros")
    member.size = MAX_UNPACKED_BYTES + 1
    zipped = bytearray(as_zip({"zeros": b"0"}))
    struct.pack_into("<I", zipped, zipped.index(b"PK\1\2") + 24, member.size)
    for content in (gzip.compress(member.tobuf()), bytes(zipped)):
        assert "more than the limit of 256 MiB" in refusal(content)


def test_padding_counts_towards_the_unpacked_size():
    zeros = gzip.compress(bytes(2**20)) * (2 * MAX_UNPACKED_BYTES >> 20)
    assert "more than the limit of 256 MiB" in refusal(as_tar(GOOD) + zeros)


@each_format
def test_an_archive_cut_short(pack):
    assert "damaged or cut short" in refusal(pack(GOOD)[:-6])


def test_an_encrypted_zip():
    zipped = bytearray(as_zip(GOOD))
    zipped[zipped.index(b"PK\1\2") + 8] |= 1
    assert "without a password" in refusal(bytes(zipped))


@pytest.mark.parametrize("content", [b"", b"Rar!\x1a\7", gzip.compress(b"int main;", mtime=0)])
def test_what_is_no_archive(content):
    assert "is not a .zip, .tar.gz or .tar.xz" in refusal(content)


def test_two_files_under_one_name():
    assert "two different files" in refusal(as_zip({"a/b.c": b"1", "a\\b.c": b"2"}))


def test_no_implementation():
    with pytest.raises(BadInput, match="holds no implementation"):
        inspect_files({"paper.tex": b"", "main.c": b""})


@pytest.mark.parametrize("packed", [as_zip(GOOD), as_tar(GOOD, "")], ids=["zip", "tar"])
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(changes=st.lists(st.tuples(st.integers(0, 10_239), st.integers(0, 255)), max_size=8))
def test_damage_gives_a_refusal_or_the_implementation(packed, changes):
    damaged = bytearray(packed)
    for place, byte in changes:
        damaged[place % len(damaged)] = byte
    try:
        found = inspect_archive(bytes(damaged), "a.zip").implementations
    except BadInput:
        assert damaged != packed
    else:
        assert [one.kind for one in found] == ["kem"]
