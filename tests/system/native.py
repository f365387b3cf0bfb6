"""The native protocol, written from docs/firmware.md alone."""

import struct
import zlib

CLEAR = 0xFFFFFF


def frame(kind, sequence, body, version=1):
    raw = struct.pack("<BBH", version, kind, sequence) + body
    raw += struct.pack("<I", zlib.crc32(raw))
    return b"\0" + b"".join(bytes([len(run) + 1]) + run for run in raw.split(b"\0")) + b"\0"


def report(sequence, clock_ms, position_mm=None, ranges_mm=(), yaw=0):
    body = struct.pack("<BHI", position_mm is not None, (1 << len(ranges_mm)) - 1, clock_ms)
    if position_mm is not None:
        body += struct.pack("<3i3h", *position_mm, 0, 0, yaw)
    return frame(1, sequence, body + b"".join(r.to_bytes(3, "little") for r in ranges_mm))


def read_frame(cable):
    while not (stuffed := cable.until(b"\0")):
        pass
    runs = []
    while stuffed:
        runs.append(stuffed[1 : stuffed[0]])
        stuffed = stuffed[stuffed[0] :]
    raw = b"\0".join(runs)
    assert raw[-4:] == struct.pack("<I", zlib.crc32(raw[:-4]))
    return (*struct.unpack("<BH", raw[1:4]), raw[4:-4])


def read_reply(cable):
    """The sequence, the flags, and (millimetres, source letter) for each sensor."""
    kind, sequence, body = read_frame(cable)
    assert kind == 2
    items = [body[i : i + 4] for i in range(3, len(body), 4)]
    return sequence, body[0], [(int.from_bytes(i[:3], "little"), "rvs"[i[3]]) for i in items]
