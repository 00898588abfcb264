import re

from pqfarm.c_api.styles import STYLES
from pqfarm.catalogue import paths
from pqfarm.model.operations import Operation, OptionalCall
from pqfarm_agents.build.c.operations import header

ROWS = [*Operation, *OptionalCall]


def test_the_committed_header_is_what_the_table_gives():
    assert (paths.HARNESS / "runtime/operations.h").read_text() == f"{header()}\n"


def test_each_row_has_a_number_of_its_own_that_fits_the_greeting():
    numbers = {row.number for row in ROWS}
    assert len(numbers) == len(ROWS)
    assert numbers <= set(range(32))


def test_each_row_has_its_c_call_and_each_call_its_row():
    files = "nist_calls.h", "optional_calls.h"
    text = "".join((paths.HARNESS / name).read_text() for name in files)
    calls = set(re.findall(r"^static int (?:pqfarm_|PQFARM_ROW\()(\w+)\)?\(void\)", text, re.M))
    assert calls | {row.name.lower() for row in STYLES} == {row.name.lower() for row in ROWS}
