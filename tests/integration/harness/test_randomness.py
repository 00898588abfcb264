import struct

from tests.integration.harness.line import SIGNED_MESSAGE, Action

SUPPLIED, NIST, CHEAP = range(3)

# The seeds of the first two records in every known-answer file of a KEM from NIST's generator.
NIST_SEEDS = [
    "061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479"
    "D09D86DC9ABCFDE7056A8C266F9EF97ED08541DBD2E1FFA1",
    "D81C4D8D734FCBFBEADE3D3F8A039FAA2A2C9957E835AD55"
    "B22E75BF57BB556AC81ADDE6AEEB4A5A875C3BFCADFA958F",
]


def test_the_nist_generator_gives_the_published_seeds(start):
    line = start("kat")
    line.seed(NIST, bytes(range(48)))
    assert [line.draw(48).hex().upper() for _ in NIST_SEEDS] == NIST_SEEDS


def test_the_nist_generator_drops_the_rest_of_a_last_block(start):
    line = start("kat")
    line.seed(NIST, bytes(range(48)))
    assert line.draw(33, 48).hex().upper() == NIST_SEEDS[0][:66] + NIST_SEEDS[1]


def xoshiro128_star_star(state, count):
    def rotate(word, bits):
        return (word << bits | word >> 32 - bits) % 2**32

    for _ in range(count):
        yield rotate(state[1] * 5 % 2**32, 7) * 9 % 2**32
        shifted = (state[1] << 9) % 2**32
        for target, source in ((2, 0), (3, 1), (1, 2), (0, 3)):
            state[target] ^= state[source]
        state[2] ^= shifted
        state[3] = rotate(state[3], 11)


def test_the_cheap_generator_is_one_stream_however_it_is_split(start):
    line = start("kat")
    stream = struct.pack("<16I", *xoshiro128_star_star([1, 2, 3, 4], 16))
    for sizes in ([64], [1, 2, 0, 7, 4, 1, 49], [3] * 21):
        line.seed(CHEAP, struct.pack("<4I", 1, 2, 3, 4))
        assert line.draw(*sizes) == stream[: sum(sizes)]


def test_supplied_bytes_are_followed_by_zeros_and_a_flag(start):
    line = start("kat")
    line.seed(SUPPLIED, b"abcdef")
    assert not line.act(Action.DRAW, 4).exhausted
    assert line.act(Action.DRAW, 4).exhausted
    assert line.read(SIGNED_MESSAGE, 4) == b"ef\0\0"


def test_all_requests_are_counted_and_the_first_sixteen_logged(start):
    called = start("kat").act(Action.DRAW, *range(20))
    assert (called.requests, called.sizes) == (20, list(range(16)))


def test_each_repeat_starts_from_the_same_random_bytes(start):
    line = start("speed")
    line.seed(NIST, bytes(range(48)))
    called = line.act(Action.DRAW, 48, repeats=32)
    assert (len(called.figures), called.requests) == (32, 1)
    assert line.read(SIGNED_MESSAGE, 48).hex().upper() == NIST_SEEDS[0]
