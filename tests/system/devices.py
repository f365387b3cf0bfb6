"""Frames as the devices make them, written from their makers' descriptions, and a rig to tap."""

import json
import socket
import struct
import subprocess

from harness import PATIENCE, ROOT, Cable, free_port

EMPTY = "obstacles: []"
FLOOR = "seabed: {depth: 3}"  # 2 m below the robot
DOWN = "name: s, rpy: [0, -90, 0]"


def wall(distance, more=""):
    box = f"shape: box, size: [1, 40, 40], position: [{distance + 0.5}, 0, 1]"
    return f"obstacles: [{{name: wall, {box}, {more}}}]"


def scene(things, *sensors, robot=""):
    listed = ", ".join(f"{{{sensor}}}" for sensor in sensors)
    body = f"name: tb, radius: 0.1, position: [0, 0, 1], sensors: [{listed}], {robot}"
    return f"format: 1\n{things}\nrobots: [{{{body}}}]\n"


def rig(*taps, pose="{protocol: fixed}", more=""):
    lines = "".join(f"  - {{{tap}}}\n" for tap in taps)
    return f"format: 1\ndeadline: 5\npose_timeout: 30\npose: {pose}\n{more}\ntaps:\n{lines}"


class Udp(Cable):
    """One end of a UDP link. `link` is how a rig names it."""

    def __init__(self, bridge_listens):
        super().__init__(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        self.source.settimeout(PATIENCE)
        self.address = ("127.0.0.1", free_port(socket.SOCK_DGRAM))
        (self.source.connect if bridge_listens else self.source.bind)(self.address)
        self.link = f'"{"udpin" if bridge_listens else "udpout"}:127.0.0.1:{self.address[1]}"'

    def send(self, data):
        self.source.send(data.encode() if isinstance(data, str) else data)

    def datagram(self):
        data, sender = self.source.recvfrom(65536)
        self.source.connect(sender)
        return data


def ping(kind, payload=b"", source=0):
    body = b"BR" + struct.pack("<HHBB", len(payload), kind, source, 0) + payload
    return body + struct.pack("<H", sum(body) & 0xFFFF)


def request(kind):
    return ping(6, struct.pack("<H", kind))


def next_ping(cable):
    """The id and payload of the next frame, which must have a right checksum."""
    head = cable.take(8)
    start, size, kind = struct.unpack("<2sHH", head[:6])
    payload = cable.take(size)
    assert start == b"BR" and cable.take(2) == struct.pack("<H", sum(head + payload) & 0xFFFF)
    return kind, payload


def simple(millimetres, confidence=100):
    return ping(1211, struct.pack("<IB", millimetres, confidence), 1)


def sweep(angle, samples, gain=0, pulse=11, period=88):
    head = struct.pack("<BB6H", 1, gain, angle, pulse, period, 750, len(samples), len(samples))
    return ping(2300, head + bytes(samples), 2)


CRC_EXTRA = {0: 50, 30: 39, 32: 185, 33: 104, 132: 85, 330: 23, 253: 83}


def mavlink(kind, payload, sender=(1, 194), version=2, sequence=7, signed=False):
    if version == 1:
        body = bytes([len(payload), sequence, *sender, kind]) + payload
    else:
        payload = payload.rstrip(b"\0") or b"\0"
        body = bytes([len(payload), signed, 0, sequence, *sender]) + kind.to_bytes(3, "little")
        body += payload
    crc = 0xFFFF
    for byte in body + bytes([CRC_EXTRA[kind]]):
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x8408 if crc & 1 else 0)
    return bytes([0xFF - version]) + body + struct.pack("<H", crc) + bytes(13 * signed)


def distance_sensor(centimetres, orientation=0, quality=None, **options):
    payload = struct.pack("<IHHHBBBB", 1000, 20, 5000, centimetres, 1, 0, orientation, 0)
    return mavlink(
        132, payload + (b"" if quality is None else bytes(24) + bytes([quality])), **options
    )


def next_mavlink(cable):
    head = cable.take(3)
    return head + cable.take(head[1] + (5 if head[0] == 0xFE else 9 + 13 * head[2]))


def read_mavlink(data):
    """What node-mavlink makes of it. It drops frames with a wrong checksum."""
    script = ROOT / "tests/readers/read_mavlink.js"
    lines = subprocess.run(["node", script], input=data, capture_output=True, check=True).stdout
    return [json.loads(line) for line in lines.splitlines()]


def water_linked(text):
    crc = 0
    for byte in text.encode():
        crc ^= byte
        for _ in range(8):
            crc = (crc << 1 ^ (7 if crc & 0x80 else 0)) & 0xFF
    return f"{text}*{crc:02x}\r\n"


def next_water_linked(cable):
    line = cable.line() + "\n"
    assert line == water_linked(line.split("*")[0])
    return line.split("*")[0].split(",")
