"""Limits and versions of logs, lines, recordings and pictures.

The files here follow their specifications.
"""

import resource
import struct
import zlib
from pathlib import Path

import pytest
from capped import capped
from harness import run, table, write
from recordings import COURSE

MIB = 1 << 20
HEADER = "t,x,y,z,roll,pitch,yaw,fore,side,note\n"
ROW = "0,0,0,1,0,0,0,9,4,"


def record(opcode, body):
    return struct.pack("<BQ", opcode, len(body)) + body


def sized(data):
    return struct.pack("<I", len(data)) + data


def pairs(**values):
    return sized(b"".join(sized(k.encode()) + sized(v.encode()) for k, v in values.items()))


def channel(number, kind, **values):
    schema = struct.pack("<H", number) + sized(b"gpool.record." + kind) + sized(b"") + sized(b"")
    ids = struct.pack("<HH", number, number)
    return record(3, schema) + record(4, ids + sized(b"/t") + sized(b"protobuf") + pairs(**values))


def message(number, data, sequence=1):
    return record(5, struct.pack("<HIQQ", number, sequence, 10**18, 0) + data)


def robot(number, name):
    """A channel and one sample, of a robot with no sensors."""
    described = b"\x0a%c%s\x11" % (len(name), name.encode()) + struct.pack("<d", 0.3)
    return channel(number, b"Sample", robot=described.hex()) + message(number, b"")


def recording(*records, **about_end):
    magic = b"\x89MCAP0\r\n"
    end = channel(60000, b"Event", **about_end) + message(60000, b"\x0a\x03end")
    scene = record(
        9, bytes(16) + sized(b"scene.yaml") + sized(b"") + b"\x09\0\0\0\0\0\0\0format: 1" + bytes(4)
    )
    body = record(1, sized(b"") + sized(b"")) + scene + b"".join(records) + end
    Path("run.mcap").write_bytes(magic + body + record(15, bytes(4)) + record(2, bytes(20)) + magic)
    return "run.mcap"


def chunk_of_zeros(start, size):
    """`size` bytes that begin with `start`, as zstd blocks that each repeat one byte."""

    def block(kind, length, last):
        return struct.pack("<I", length << 3 | kind << 1 | last)[:3]

    packed, left = b"\x28\xb5\x2f\xfd\x00\x38" + block(0, len(start), 0) + start, size - len(start)
    for at in range(0, left, 1 << 17):
        packed += block(1, min(1 << 17, left - at), at + (1 << 17) >= left) + b"\0"
    head = struct.pack("<QQQI", 0, 0, size, 0) + sized(b"zstd") + struct.pack("<Q", len(packed))
    return record(6, head + packed)


def export(path, **options):
    """Whatever is past a limit, the robot that follows it is still read."""
    said = capped("export", path, "--out", "csv", status=0, **options).stderr
    assert len(table(Path("csv/tb.csv").read_text())) == 1
    return said


def test_a_csv_row_may_have_256_kib():
    scene = write("scene.yaml", COURSE)
    longest = ROW.ljust(256 * 1024, "x")
    fused = capped("fuse", scene, write("log.csv", HEADER + longest), status=0).stdout
    assert table(fused)[0]["fore"] == "8.000"
    for row in longest + "x", "0," * (4 * MIB):
        said = capped("fuse", scene, write("log.csv", HEADER + row)).stderr
        assert "log.csv:2:1: this line is longer than 256 KiB" in said


def test_a_csvs_header_is_in_its_first_1000_rows():
    scene = write("scene.yaml", COURSE)
    capped("fuse", scene, write("log.csv", "title\n" * 999 + HEADER + ROW), status=0)
    said = capped("fuse", scene, write("log.csv", "title\n" * 1000 + HEADER + ROW)).stderr
    assert "no header in the first 1000 rows" in said


def test_a_line_on_a_link_may_have_1024_bytes(bridge):
    running, cable = bridge(COURSE)
    assert cable.ask("1,0,0,1,0,0,0,9,4".rjust(1024)) == "1.000,8.000,4.000,vr"
    cable.send("2,0,0,1,0,0,0,9,4".rjust(1025) + "\n")
    assert cable.ask("3,0,0,1,0,0,0,9,4") == "3.000,8.000,4.000,vr"
    running.wait_for("over 1024 bytes")


@pytest.mark.parametrize(
    "size, refused", [(256 * MIB, False), (256 * MIB + 1, True), (8 << 30, True)]
)
def test_a_chunk_unpacks_to_256_mib_at_most(size, refused):
    bomb = chunk_of_zeros(struct.pack("<BQ", 0x80, size - 9), size)
    said = export(recording(bomb, robot(1, "tb")), megabytes=64 if refused else 512)
    assert ("over the limit of 256 MiB" in said, "damaged" in said) == (refused, refused)


def test_a_record_that_claims_to_be_huge_costs_only_itself():
    inside = robot(1, "tb")
    after = record(
        6,
        struct.pack("<QQQI", 0, 0, len(inside), 0)
        + sized(b"")
        + struct.pack("<Q", len(inside))
        + inside,
    )
    assert "damaged" in export(recording(struct.pack("<BQ", 5, 1 << 62), after), megabytes=64)


@pytest.mark.parametrize("size, refused", [(8 * MIB, False), (8 * MIB + 1, True)])
def test_a_message_has_8_mib_at_most(size, refused):
    length = bytes((size - 5) >> shift & 127 | 128 * (shift < 21) for shift in (0, 7, 14, 21))
    unknown_field = b"\x7a" + length + bytes(size - 5)
    said = export(recording(channel(2, b"LinkBytes"), message(2, unknown_field), robot(1, "tb")))
    assert ("over the limit of 8 MiB" in said) == refused != Path("csv/links.csv").exists()


def test_a_recording_has_1000_robots_at_most():
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 4096))

    robots = [robot(number, f"r{number}") for number in range(1, 1002)]
    said = run("export", recording(*robots), "--out", "csv", preexec_fn=few_files).stderr
    assert "over 1000 robots" in said and len(list(Path("csv").glob("r*.csv"))) == 1000


def test_a_robot_that_cannot_be_read_is_a_gap():
    lost = channel(2, b"Sample", robot="ff") + message(2, b"")
    assert "makes no sense" in export(recording(lost, robot(1, "tb")))


def test_a_robot_that_is_described_only_after_its_samples_is_not_read():
    late = robot(2, "late")
    sample = message(2, b"")
    assert "channel 2 is lost" in export(recording(sample, late[: -len(sample)], robot(1, "tb")))
    assert not Path("csv/late.csv").exists()


@pytest.mark.parametrize(
    "newer",
    [
        record(12, sized(b"ghostpool.run") + pairs(format="2")),
        channel(2, b"Later", format="2") + message(2, b""),
    ],
    ids=["run", "channel"],
)
def test_a_newer_format_is_refused_and_can_still_be_repaired(newer):
    path = recording(newer, robot(1, "tb"))
    assert "has format 2" in capped("report", path).stderr
    capped("export", path, "--repair", "--out", "whole.mcap", status=0)


def test_a_later_type_of_message_in_this_format_is_passed_over():
    later = channel(2, b"Later", format="1") + message(2, b"?")
    assert export(recording(later, robot(1, "tb"))) == "wrote csv\n"


def test_a_flipped_bit_in_the_runs_format_does_not_lose_the_run():
    flipped = record(12, sized(b"ghostpool.run") + pairs(format="9"))
    export(recording(flipped, robot(1, "tb"), format="1"))


def png_of(side):
    def part(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    head = b"IHDR" + struct.pack(">IIB4x", side, side, 8)
    return b"\x89PNG\r\n\x1a\n" + part(head) + part(b"IDAT")


def jpeg_of(side):
    frame = b"\xff\xc0" + struct.pack(">HBHHB", 11, 8, side, side, 1) + b"\1\x11\0"
    return b"\xff\xd8" + frame + b"\xff\xda\0\x08\1\1\0\0\x3f\0"


@pytest.mark.parametrize("make", [png_of, jpeg_of])
def test_a_picture_has_16384_pixels_a_side_at_most(make):
    scene = "format: 1\nrobots: [{name: tb, sensors: [{name: cam, type: camera}]}]"
    Path("picture").write_bytes(make(16385))
    said = capped("overlay", write("s.yaml", scene), "picture", "--out", "out.png").stderr
    assert "16385 by 16385 pixels, and the limit is 16384" in said
