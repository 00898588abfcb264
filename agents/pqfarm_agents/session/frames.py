"""Checksummed frames on a line that may carry noise."""

import zlib
from dataclasses import dataclass

MAX_PAYLOAD = 520

_END = b"\xc0"
_ESCAPE = b"\xdb"
_ESCAPED_END = b"\xdb\xdc"
_ESCAPED_ESCAPE = b"\xdb\xdd"
_OVERHEAD = 6
_MAX_ENCODED = 2 * (MAX_PAYLOAD + _OVERHEAD)


@dataclass(frozen=True)
class ProtocolFrame:
    type: int
    sequence: int
    payload: bytes

    def encode(self) -> bytes:
        body = bytes([self.type, self.sequence]) + self.payload
        body += zlib.crc32(body).to_bytes(4, "little")
        return _END + body.replace(_ESCAPE, _ESCAPED_ESCAPE).replace(_END, _ESCAPED_END) + _END


class FrameReader:
    def __init__(self) -> None:
        self._unfinished = b""
        self.damaged = 0
        """How often something other than a good frame lay between two frames' ends."""

    def feed(self, data: bytes) -> list[ProtocolFrame]:
        *finished, unfinished = (self._unfinished + data).split(_END)
        self._unfinished = unfinished[-_MAX_ENCODED - 1 :]
        frames = [_decode(encoded) for encoded in finished if encoded]
        self.damaged += frames.count(None)
        return [frame for frame in frames if frame]


def _decode(encoded: bytes) -> ProtocolFrame | None:
    body = encoded.replace(_ESCAPED_END, _END).replace(_ESCAPED_ESCAPE, _ESCAPE)
    if not _OVERHEAD <= len(body) <= MAX_PAYLOAD + _OVERHEAD:
        return None
    if zlib.crc32(body[:-4]) != int.from_bytes(body[-4:], "little"):
        return None
    return ProtocolFrame(body[0], body[1], body[2:-4])
