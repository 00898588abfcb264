import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pqfarm.model.errors import BadInput
from pqfarm.model.results import CodeSize
from pqfarm.model.schemes import Kind
from pqfarm.reports.pqm4_reader import read_pqm4_table
from pqfarm.reports.pqm4_writer import pqm4_csv, pqm4_markdown
from pqfarm.reports.table import Figures, Origin, Row, Table
from tests.support.runs import pqfarm
from tests.support.shared_data import shared_file

PUBLISHED = Origin(name="table", source="published", description="made up")
counts = st.integers(0, 10**11)
names = st.from_regex(r"[=@+a-z][a-z0-9_,|é-]{0,12}", fullmatch=True)
figures = st.builds(Figures, mean=counts, min=counts, max=counts, stack_bytes=counts)


@st.composite
def rows(draw):
    kind = draw(st.sampled_from(Kind))
    return Row(
        scheme=draw(names),
        implementation=draw(names),
        kind=kind,
        operations={operation: draw(figures) for operation in kind.operations},
        size=CodeSize(text=draw(counts), data=0, bss=draw(counts)),
    )


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(rows(), min_size=1, max_size=4, unique_by=lambda row: row.name))
@pytest.mark.parametrize("write", [pqm4_csv, pqm4_markdown])
def test_what_is_written_reads_back(write, listed):
    text = write(Table(origin=PUBLISHED, rows=listed))
    assert read_pqm4_table(text.encode(), "table") == sorted(listed, key=lambda row: row.kind)


def resaved(text, delimiter, mark):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(
        [f"{int(cell):,}".replace(",", mark) if cell.isdigit() else cell for cell in line]
        for line in csv.reader(io.StringIO(text))
    )
    return out.getvalue()


@pytest.mark.parametrize(
    ("delimiter", "mark", "encoding"),
    [(",", ",", "utf-8-sig"), (";", ".", "cp1252"), ("\t", "\N{NO-BREAK SPACE}", "utf-16")],
)
def test_a_spreadsheets_copy_reads_the_same(delimiter, mark, encoding):
    text = shared_file("data/published/pqm4-cc2c1b9.csv").read_text()
    copy = resaved(text, delimiter, mark).encode(encoding)
    assert read_pqm4_table(copy, "copy") == read_pqm4_table(text.encode(), "clean")


def test_a_figure_that_a_spreadsheet_rounded_is_refused_with_its_line():
    table = (
        b"Key Encapsulation Schemes\n"
        b"Scheme,Implementation,Key Generation [cycles] (mean)\n"
        b"bike,opt,6.16E+10\n"
    )
    with pytest.raises(BadInput, match=r"line 3.*rounded"):
        read_pqm4_table(table, "table.csv")


def test_the_command_converts_a_file():
    table = shared_file("data/published/pqm4-cc2c1b9.csv")
    assert pqfarm("export", table, "--format", "pqm4-csv").stdout == table.read_text()
    nothing = pqfarm("export", table, "--scheme", "rsa")
    assert nothing.status == 2
    assert "no figures of rsa" in nothing.stderr
