"""What can go wrong."""

from enum import Enum

from . import ghostpool_pb2 as pb


class Cause(Enum):
    """Why the server refused; proto/ghostpool.proto explains each."""

    UNKNOWN = 0
    VERSION = 1
    MALFORMED = 2
    NOT_JOINED = 3
    NOT_FOUND = 4
    BUSY = 5
    FORBIDDEN = 6
    QUOTA = 7
    UNSAFE = 8
    BAD_INPUT = 9
    FAILED = 10
    EXISTS = 11

    @classmethod
    def _missing_(cls, value: object) -> "Cause":
        return cls.UNKNOWN  # a newer server may have more


class Error(Exception):
    """The base of this package's exceptions."""


class BadIdentity(Error):
    """The identity file cannot be read, or a key or the address is wrong in form."""


class UnknownKey(Error):
    """The server never admitted this key, or has revoked it."""


class Timeout(Error, TimeoutError):
    """No answer came. An edit that was sent may have been made all the same."""


class Refused(Error):
    """The server said no."""

    def __init__(self, cause: Cause, text: str) -> None:
        super().__init__(cause, text)
        self.cause, self.text = cause, text

    def __str__(self) -> str:
        return f"{self.text} ({self.cause.name})"


def refusal_in(reply: pb.Reply) -> Refused | None:
    if not reply.HasField("refusal"):
        return None
    return Refused(Cause(reply.refusal.cause), reply.refusal.text)
