"""Keeps snapshots coming for as long as they are read."""

import math
from collections import deque
from time import monotonic
from typing import Iterator

from . import ghostpool_pb2 as pb
from . import world_pb2
from .errors import Refused, Timeout, refusal_in
from .link import ignore
from .session import RETRY, Session
from .snapshot import Obstacle, Snapshot, read_obstacle, read_snapshot
from .traffic import Roll

MOST_UNREAD = 16


class Subscription:
    """Made by World.subscribe()."""

    def __init__(self, session: Session, period: float) -> None:
        self._session, self._period = session, period
        self._listed: dict[int, Obstacle] | None = None
        self._revision = 0
        self._roll = Roll()
        self._unread: deque[Snapshot] = deque()
        self._refusal: Refused | None = None
        session.link.on_snapshot = self._receive  # first, as one may overtake the reply
        session.ask(self._request())
        self._renewed = monotonic()
        session.tasks.append(self)

    def next_snapshot(self) -> Snapshot | None:
        """The oldest unread one, if World.process() has brought any."""
        return self._unread.popleft() if self._unread else None

    def wait(self, timeout: float | None = None) -> Snapshot:
        """The next snapshot. If none comes in time, the exception says why."""
        timeout = self._session.patience + self._period if timeout is None else timeout
        if snapshot := self._session.until(self.next_snapshot, timeout):
            return snapshot
        raise self._refusal or self._session.silence(timeout)

    def __iter__(self) -> Iterator[Snapshot]:
        """Goes on through outages, until it is closed or the server turns it away."""
        while self in self._session.tasks:
            try:
                yield self.wait()
            except Timeout:
                pass

    def close(self) -> None:
        # It is left to lapse, since a `leave` would give up the robot too.
        if self in self._session.tasks:
            self._session.tasks.remove(self)
            self._session.link.on_snapshot = ignore

    def _due(self) -> float:
        return self._renewed + RETRY if len(self._unread) < MOST_UNREAD else math.inf

    def _tend(self, now: float) -> None:
        if now >= self._due():
            self._renewed = now
            self._session.send(self._request(), self._note)

    def _connection_lost(self) -> None:
        self._revision = 0

    def _request(self) -> pb.Request:
        subscribe = world_pb2.Subscribe(period=self._period, revision=self._revision)
        return pb.Request(subscribe=subscribe)

    def _note(self, reply: pb.Reply) -> None:
        self._refusal = refusal_in(reply)
        if self._refusal:
            self._revision = 0

    def _receive(self, reply: pb.Reply) -> None:
        if reply.snapshot.has_obstacles:
            self._listed = {wire.id: read_obstacle(wire) for wire in reply.snapshot.obstacles}
            self._revision = reply.revision
            self._roll = Roll(reply.snapshot.groups)
        if self._listed is not None:
            self._unread.append(read_snapshot(reply, self._listed, self._roll))
