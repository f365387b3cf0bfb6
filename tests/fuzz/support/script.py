"""Turns a fuzzer's script (see script.h) into text, or text into one. It needs protoc.

    script.py decode Request <finding >steps.txt
    script.py encode Request <steps.txt >seed

Each line of text is `who`, `how`, and then a message in protobuf's text format.
"""

import struct
import subprocess
import sys
from pathlib import Path

PROTO = Path(__file__).resolve().parents[3] / "proto"
HEAD = struct.Struct("<BBH")


def protoc(verb: str, kind: str, given: bytes) -> bytes:
    command = ["protoc", f"-I{PROTO}", f"--{verb}=gpool.{kind}", "ghostpool.proto"]
    return subprocess.run(
        command, input=given, stdout=subprocess.PIPE, check=verb == "encode"
    ).stdout


def encode(kind: str, text: bytes) -> bytes:
    script = b""
    for line in filter(bytes.strip, text.splitlines()):
        who, how, *words = line.split(maxsplit=2)
        message = protoc("encode", kind, b"".join(words))
        script += HEAD.pack(int(who), int(how), len(message)) + message
    return script


def decode(kind: str, script: bytes) -> bytes:
    text = b""
    while len(script) >= HEAD.size:
        who, how, size = HEAD.unpack_from(script)
        lines = protoc("decode", kind, script[HEAD.size :][:size]).splitlines()
        text += b"%d %d %s\n" % (who, how, b" ".join(map(bytes.strip, lines)))
        script = script[HEAD.size + size :]
    return text


if __name__ == "__main__":
    convert = {"encode": encode, "decode": decode}[sys.argv[1]]
    sys.stdout.buffer.write(convert(sys.argv[2], sys.stdin.buffer.read()))
