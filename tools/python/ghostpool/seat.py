"""Keeps a robot joined: heartbeats, noticing a loss, and joining again."""

import math
import secrets
from time import monotonic

from . import ghostpool_pb2 as pb
from .errors import Cause, Error, Timeout, refusal_in
from .link import HEARTBEAT, Handler, ignore
from .session import RETRY, Session


class Seat:
    def __init__(self, session: Session, name: str, deadline: float) -> None:
        self._session = session
        self._token = secrets.randbits(64)
        reply = session.ask(pb.Request(join=pb.Join(robot=name, token=self._token)))
        self.description = reply.joined.robot
        self.joined = True
        self.jumped = True
        self.problem: Error | None = None
        self._patience = deadline + 1
        self._join_id = reply.id
        self._sent = monotonic()
        self._asking_since = math.inf

    def send(self, request: pb.Request, handler: Handler = ignore) -> bool:
        def receive(reply: pb.Reply) -> None:
            self._note(reply)
            handler(reply)

        self._sent = monotonic()
        self._asking_since = min(self._asking_since, self._sent)
        return self._session.send(request, receive)

    def _due(self) -> float:
        if not self.joined:
            return self._sent + RETRY
        return min(self._sent + HEARTBEAT, self._asking_since + self._patience)

    def _tend(self, now: float) -> None:
        if self.joined and now >= self._asking_since + self._patience:
            self._lose(Timeout("the world does not answer"))
        if now < self._due():
            return
        if self.joined:
            self.send(pb.Request(heartbeat=pb.Empty()))
            return
        if self._session.link.key_refused:
            self.problem = self._session.silence(0)
        robot = self.description
        join = pb.Join(robot=robot.name, description=robot, token=self._token, again=True)
        self.send(pb.Request(join=join))

    def _connection_lost(self) -> None:
        if self.joined:
            self._lose(Timeout("lost the connection"))

    def _lose(self, why: Error) -> None:
        self.joined, self.problem, self._sent = False, why, -math.inf

    def _note(self, reply: pb.Reply) -> None:
        self._asking_since = math.inf
        if reply.id < self._join_id:
            return  # replies may overtake each other, and this one tells of an earlier join
        if reply.HasField("joined"):
            self.joined, self.jumped, self.problem, self._join_id = True, True, None, reply.id
        elif refusal := refusal_in(reply):
            self.problem = refusal
            if self.joined and refusal.cause is Cause.NOT_JOINED:
                self._lose(refusal)
        elif self.joined:
            self.problem = None
