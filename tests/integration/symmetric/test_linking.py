from tests.support.c_builds import CORTEX_M4, HOST, Compiler, run, symmetric_library

OWN_SHAKE256 = """
#include <stdint.h>
void shake256(uint8_t *output) { output[0] = 0x42; }
"""

CALLER = """
#include <stdint.h>
#include <stdio.h>
void shake256(uint8_t *output);
void shake128(uint8_t *output, size_t output_length, const uint8_t *input, size_t length);
int main(void) {
    uint8_t own, supplied[2];
    shake256(&own);
    shake128(supplied, 2, &own, 0);
    printf("%02x %02x%02x", own, supplied[0], supplied[1]);
}
"""


def test_code_with_part_of_its_own_fips202_keeps_it_and_gets_the_rest(tmp_path):
    (tmp_path / "fips202.c").write_text(OWN_SHAKE256)
    (tmp_path / "main.c").write_text(CALLER)
    program = HOST.link(tmp_path / "main.c", HOST.archive(tmp_path / "fips202.c"))
    assert run(program) == "42 7f9c"  # SHAKE128 of the empty string begins 7f9c.


def test_every_name_but_the_farms_own_can_be_replaced_on_a_board():
    library = symmetric_library(Compiler("arm-none-eabi-gcc", ("-O3", *CORTEX_M4)))
    listing = run("arm-none-eabi-nm", "--extern-only", "--defined-only", library)
    kinds = {line[11:]: line[9] for line in listing.splitlines() if " " in line}
    assert "KeccakF1600_StatePermute" in kinds
    assert [name for name in kinds if kinds[name] != "W" and not name.startswith("pqfarm_")] == []
