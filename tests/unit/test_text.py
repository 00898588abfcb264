import pytest

from pqfarm.intake.upload import as_saved_on_unix
from pqfarm.model.text import decode

TEXT = "// © Jürgen\N{NO-BREAK SPACE}“Müller”\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [TEXT, "é\n"])
def test_text_reads_the_same_however_it_was_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_an_empty_file_is_empty_text_and_no_warning(caplog):
    assert (decode(b""), caplog.records) == ("", [])


@pytest.mark.parametrize(
    "content", [bytes(range(256)), b"\xff\xfe\x01\x02\r\x03", 'c = "é";\n'.encode("latin-1")]
)
def test_binary_files_and_latin_1_keep_their_bytes(content):
    assert as_saved_on_unix(content) == content
