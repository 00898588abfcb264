import bz2
import gzip
import lzma
import zipfile
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pqfarm.model.errors import BadInput
from pqfarm.model.rsp import response_text
from pqfarm.model.vectors import Record
from pqfarm.vectors import text
from pqfarm.vectors.files import read_vector_file, read_vectors
from tests.support.shared_data import shared_file

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=50)


@st.composite
def record_lists(draw):
    signs = draw(st.booleans())
    fields = ("pk", "sk", "sm") if signs else ("pk", "sk", "ct", "ss")
    sizes = {name: draw(st.integers(1, 20)) for name in fields}
    return tuple(
        Record(
            count=count,
            seed=draw(st.binary(min_size=48, max_size=48)),
            message=draw(st.binary(max_size=20)) if signs else None,
            answers={name: draw(st.binary(min_size=n, max_size=n)) for name, n in sizes.items()},
        )
        for count in range(draw(st.integers(1, 3)))
    )


def zipped(content):
    with zipfile.ZipFile(stream := BytesIO(), "w") as archive:
        archive.writestr("__MACOSX/._a.rsp", b"\0")
        archive.writestr("a.rsp", content)
    return stream.getvalue()


def read(content):
    return read_vectors(
        {"a.rsp": content.encode() if isinstance(content, str) else content}
    ).records


def read_or_refusal(content):
    try:
        return read(content)
    except BadInput as error:
        return str(error)


ONE = response_text(
    "Some KEM",
    [Record(count=0, seed=bytes(48), answers=dict.fromkeys(("pk", "sk", "ct", "ss"), b"\xab\xcd"))],
)


@seeded
@given(
    records=record_lists(),
    ending=st.sampled_from(["\n", "\r\n", "\r", "\r\r\n", " \t\n", " # é = 1\n", "\n\n[L = 1]\n"]),
    equals=st.sampled_from([" = ", "=", "\t=\t", "  =\N{NO-BREAK SPACE}"]),
    case=st.sampled_from([str, str.lower, str.upper]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    pack=st.sampled_from([bytes, gzip.compress, bz2.compress, lzma.compress, zipped]),
    trim=st.booleans(),
)
def test_a_file_reads_the_same_however_it_was_saved(
    records, ending, equals, case, encoding, pack, trim
):
    saved = case(response_text("Name", records)).replace(" = ", equals).replace("\n", ending)
    saved = saved.rstrip() if trim else saved
    assert read(pack(saved.encode(encoding))) == records


@seeded
@given(record_lists(), st.data())
def test_a_stray_character_is_refused_with_its_line(records, data):
    lines = response_text("Name", records).split("\n")
    number = data.draw(st.sampled_from([n for n, line in enumerate(lines) if " = " in line]))
    at = data.draw(st.integers(0, len(lines[number])))
    lines[number] = lines[number][:at] + data.draw(st.sampled_from("z?;\0")) + lines[number][at:]
    with pytest.raises(BadInput, match=f"a.rsp, line {number + 1}: "):
        read("\n".join(lines))


@seeded
@given(record_lists(), st.data())
def test_a_file_cut_short_never_gives_other_records(records, data):
    # The first record sets the sizes, and only its scheme can tell that those are wrong.
    whole, first = response_text("Name", records), response_text("Name", records[:1])
    found = read_or_refusal(whole[: data.draw(st.integers(len(first), len(whole)))])
    assert ", line " in found if isinstance(found, str) else found == records[: len(found)]


@seeded
@given(st.sampled_from([bytes, gzip.compress, bz2.compress, lzma.compress, zipped]), st.data())
def test_damage_is_never_a_crash(pack, data):
    content = bytearray(pack(ONE.encode()))
    at = data.draw(st.integers(0, len(content)))
    content[at : at + data.draw(st.integers(0, 8))] = data.draw(st.binary(max_size=8))
    found = read_or_refusal(bytes(content))
    assert "a.rsp" in found if isinstance(found, str) else len(found) == 1


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "has no records"),
        (ONE.replace("ct = ABCD", "ct = ABC"), "line 7: `ct` has an odd number of digits"),
        (ONE.replace("ct = ABCD\n", ""), "line 3: the record that starts here has no `ct`"),
        (ONE + ONE.replace("count = 0\n", ""), "line 12: a second `seed`"),
        (ONE.replace("seed = 00", "seed = "), "line 4: `seed` has 47 bytes"),
        (f"count = 0\nseed = {'00' * 48}\nmlen = 2\nmsg = AB\n", "line 3: `mlen` is 2, but 1"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(content, said):
    with pytest.raises(BadInput, match=said):
        read(content)


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 2**20)
    with pytest.raises(BadInput, match="limit of 1 MiB"):
        read(gzip.compress(bytes(2**20 + 1)))


@pytest.mark.parametrize(
    "name", ["saber-r3/Saber/PQCkemKAT_2304.rsp", "dilithium-r3.1/PQCsignKAT_Dilithium2.rsp"]
)
def test_a_published_file_is_written_back_byte_for_byte(name):
    path = shared_file(f"data/vectors/rsp/{name}")
    published = path.read_bytes().decode()
    heading = published.splitlines()[0].removeprefix("# ")
    assert response_text(heading, read_vector_file(path).records) == published
