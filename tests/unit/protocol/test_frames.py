from hypothesis import given, settings
from hypothesis import strategies as st

from pqfarm_agents.session.frames import MAX_PAYLOAD, FrameReader, ProtocolFrame

BYTE = st.integers(0, 255)
AWKWARD = st.lists(st.sampled_from(b"\xc0\xdb\xdc\xdd\x00"), max_size=MAX_PAYLOAD).map(bytes)
FRAMES = st.builds(ProtocolFrame, BYTE, BYTE, AWKWARD | st.binary(max_size=MAX_PAYLOAD))


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(st.binary(), FRAMES)), st.integers(1, 600))
def test_frames_survive_noise_between_them_however_they_are_split(sent, step):
    line = b"".join(noise + frame.encode() for noise, frame in sent)
    reader = FrameReader()
    heard = [
        frame for at in range(0, len(line), step) for frame in reader.feed(line[at : at + step])
    ]
    assert heard == [frame for _, frame in sent]


@settings(derandomize=True, database=None, deadline=None)
@given(FRAMES, st.integers(min_value=0), st.integers(0, 7))
def test_a_flipped_bit_never_passes_for_another_frame(frame, place, bit):
    line = bytearray(frame.encode())
    line[place % len(line)] ^= 1 << bit
    assert FrameReader().feed(bytes(line)) in ([], [frame])
