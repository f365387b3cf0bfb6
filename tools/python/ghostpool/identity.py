"""Reads identity files."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from .errors import BadIdentity

FilePath = str | os.PathLike[str]

_KEYS = ("server_key", "public_key", "secret_key")
_Z85_KEY = re.compile(r"[0-9a-zA-Z.\-:+=^!/*?&<>()\[\]{}@%$#]{40}")


@dataclass(frozen=True)
class Identity:
    server: str
    server_key: str
    public_key: str
    secret_key: str = field(repr=False)


def read_identity(path: FilePath, server: str | None = None) -> Identity:
    try:
        values = _parse(Path(path).read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError) as error:
        raise BadIdentity(f"cannot read the identity {path}: {error}") from error
    if values.get("format", "1") != "1":
        raise BadIdentity(f"{path} has format {values['format']}; this client knows only 1")
    for key in _KEYS:
        if not _Z85_KEY.fullmatch(values.get(key, "")):
            raise BadIdentity(f"{path} needs a {key} of 40 characters of Z85")
    server = server or values.get("server")
    if not server:
        raise BadIdentity(f"{path} names no server")
    return Identity(server, *(values[key] for key in _KEYS))


def _parse(text: str) -> dict[str, str]:
    values = {}
    for line in text.split("\n"):
        key, colon, value = (part.strip() for part in line.partition(":"))
        if colon and not key.startswith("#"):
            quoted = re.match(r'"([^"]*)"', value)
            values[key] = quoted[1] if quoted else value.partition(" #")[0].strip()
    return values
