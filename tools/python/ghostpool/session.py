"""Drives the link and whatever depends on it, from the caller's thread."""

from time import monotonic
from typing import Callable, Protocol, TypeVar

from . import ghostpool_pb2 as pb
from .errors import Error, Timeout, UnknownKey, refusal_in
from .link import Handler, Link, ignore

T = TypeVar("T")

RETRY = 0.25  # seconds between joins, and between subscribes


class Task(Protocol):
    def _due(self) -> float:
        """When _tend() is next needed, on the monotonic clock."""

    def _tend(self, now: float) -> None:
        """Does what is due."""

    def _connection_lost(self) -> None:
        """No request made so far will be answered."""


class Session:
    def __init__(self, link: Link, world: str, patience: float) -> None:
        self.link, self.world, self.patience = link, world, patience
        self.tasks: list[Task] = []

    def send(self, request: pb.Request, handler: Handler = ignore) -> bool:
        request.world = self.world
        return self.link.send(request, handler)

    def process(self) -> None:
        breaks = self.link.breaks
        self.link.process()
        for task in self.tasks:
            if self.link.breaks != breaks:
                task._connection_lost()
            task._tend(monotonic())

    def timeout(self) -> float:
        return max(0, min([self.link.due(), *(task._due() for task in self.tasks)]) - monotonic())

    def until(self, find: Callable[[], T | None], seconds: float) -> T | None:
        limit = monotonic() + seconds
        while True:
            self.process()
            found, left = find(), limit - monotonic()
            if found is not None or left <= 0:
                return found
            self.link.wait(min(left, self.timeout()))

    def ask(
        self, request: pb.Request, *, to_world: bool = True, seconds: float | None = None
    ) -> pb.Reply:
        """Sends it once only: an edit must not be made twice."""
        seconds = self.patience if seconds is None else seconds
        limit = monotonic() + seconds
        request.world = self.world if to_world else ""
        replies: list[pb.Reply] = []
        self.process()
        while not self.link.send(request, replies.append):
            if self.link.key_refused or monotonic() >= limit:
                raise self.silence(seconds)
            self.until(lambda: None, 0.005)
        breaks = self.link.breaks
        self.until(lambda: replies or self.link.breaks != breaks or None, limit - monotonic())
        if not replies:
            if self.link.breaks != breaks and not self.link.key_refused:
                raise Timeout(f"lost the connection to {self.link.identity.server}")
            raise self.silence(seconds)
        if refusal := refusal_in(replies[0]):
            raise refusal
        return replies[0]

    def silence(self, seconds: float) -> Error:
        """The best explanation of why nothing came."""
        server = self.link.identity.server
        if self.link.key_refused:
            return UnknownKey(f"{server} does not know this key, or has revoked it")
        return Timeout(f"no answer from {server} in {seconds:g} s")
