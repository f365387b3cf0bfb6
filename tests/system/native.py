"""The native protocol, written from docs/firmware.md alone."""

import struct
import zlib
from collections import namedtuple

CLEAR = 0xFFFFFF
Motion = namedtuple("Motion", "sequence flags time position rpy velocity spin navigation")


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


def drive(sequence, shares=(), step_ms=0):
    """This and what follows are from docs/bench-testing.md."""
    commands = [round(10000 * share) for share in shares]
    return frame(3, sequence, struct.pack(f"<H{len(commands)}h", step_ms, *commands))


def read_motion(cable):
    """Metres, seconds and radians; `navigation` has (type, milliseconds, values) by sensor."""
    navigation = {}
    while (got := read_frame(cable))[0] == 5:
        sensor, kind, clock, *values = struct.unpack(f"<BBI{(len(got[2]) - 6) // 4}i", got[2])
        navigation[sensor] = kind, clock, values
    assert got[0] == 4, got
    flags, clock, *numbers = struct.unpack("<BI3i9h", got[2])
    position, rpy, velocity, spin = (
        [n / unit for n in numbers[3 * i :][:3]] for i, unit in enumerate([1e3, 1e4, 1e3, 1e3])
    )
    return Motion(got[1], flags, clock / 1000, position, rpy, velocity, spin, navigation)
