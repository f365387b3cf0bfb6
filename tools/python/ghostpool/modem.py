"""The command link: a robot's packets out, and its messages and fixes in."""

import math
from collections import deque
from dataclasses import dataclass

from . import ghostpool_pb2 as pb
from . import modem_pb2
from .enums import enum_name
from .errors import Cause, Refused
from .session import RETRY, Session

INBOX_SIZE = 64  # more wait in the world
LARGEST_PAYLOAD = 4096


@dataclass(frozen=True)
class Message:
    time: float  # on the world's clock
    robot: str  # who got it
    modem: str
    sender: str
    data: bytes
    broadcast: bool
    snr: float  # decibels; these two are NaN where they have no meaning
    closing: float  # m/s, from the Doppler shift


@dataclass(frozen=True)
class Fix:
    time: float
    robot: str  # who asked
    of: str
    position: tuple[float, ...] | None  # north, east, down
    range: float  # NaN for a fix from beacons
    measured: float  # when the position was true
    cause: str  # why there is no fix; "" if there is one


@dataclass(frozen=True)
class Fate:
    """What became of a packet at one robot, as a spectator sees it."""

    time: float
    kind: str  # sent, received, lost, refused, fix or no_fix
    robot: str
    packet: int
    sender: str
    addressee: str  # "" for all
    cause: str
    data: bytes


def read_fate(fate: modem_pb2.Fate) -> Fate:
    kind = enum_name(fate, "kind")
    return Fate(
        fate.time, kind, fate.robot, fate.packet, fate.sender, fate.addressee, fate.cause, fate.data
    )


def _read_mail(fate: modem_pb2.Fate) -> Message | Fix:
    if fate.kind == modem_pb2.Fate.RECEIVED:
        heard = fate.data, not fate.addressee, fate.snr, fate.closing
        return Message(fate.time, fate.robot, fate.modem, fate.sender, *heard)
    found = tuple(fate.position) or None, fate.range, fate.measured, fate.cause
    return Fix(fate.time, fate.robot, fate.addressee or fate.robot, *found)


class Modem:
    """World.modem: the modems of the robot that was joined, and of the vehicles that are driven."""

    def __init__(self, session: Session) -> None:
        self.overflowed = 0  # messages that were lost because over 500 were waiting to be read
        self.restarts = 0  # of the world, each of which lost whatever was on its way
        self._session = session
        self._inbox: deque[Message | Fix] = deque()
        self._mailbox = self._next = self._told_overflowed = 0
        self._collect_at = -math.inf
        session.link.on_mail = self._take
        session.tasks.append(self)

    def send(self, data: bytes | str, to: str = "", *, modem: str = "", vehicle: str = "") -> float:
        """Queues a packet, for all in range unless `to` is given. Returns its time to leave.

        Raises Refused for a wrong size (BAD_INPUT), an unknown address (NOT_FOUND) or a full
        queue (BUSY).
        """
        data = data.encode() if isinstance(data, str) else bytes(memoryview(data))
        if len(data) > LARGEST_PAYLOAD:
            why = f"a payload of {len(data)} bytes is too large; no modem carries over 4096"
            raise Refused(Cause.BAD_INPUT, why)
        return self._post(modem_pb2.Post(addressee=to, data=data, modem=modem, robot=vehicle))

    def locate(self, robot: str = "", *, modem: str = "", vehicle: str = "") -> None:
        """Asks for a USBL fix of a robot or, with none, an LBL fix of its own. A Fix will come."""
        purpose = modem_pb2.PURPOSE_USBL if robot else modem_pb2.PURPOSE_LBL
        self._post(modem_pb2.Post(addressee=robot, purpose=purpose, modem=modem, robot=vehicle))

    def receive(self, timeout: float = 0.0) -> Message | Fix | None:
        """The oldest that has come, or None if none does in time. Each comes once, in order."""
        self._session.until(lambda: self.has_mail or None, timeout)
        return self._inbox.popleft() if self._inbox else None

    def collect(self) -> list[Message | Fix]:
        """All that has arrived by the world's present, for lockstep. It asks, and so waits."""
        found: list[Message | Fix] = []
        while True:
            reply = self._session.ask(self._request())
            self._take(reply)
            found += self._inbox
            self._inbox.clear()
            if not reply.mail.fates:
                return found

    @property
    def has_mail(self) -> bool:
        return bool(self._inbox)

    def _due(self) -> float:
        return self._collect_at

    def _tend(self, now: float) -> None:
        if now >= self._collect_at:
            self._collect_at = now + RETRY
            self._session.send(self._request(), self._take)

    def _connection_lost(self) -> None:
        pass  # the world keeps the mail until the next request says that it has come

    def _post(self, post: modem_pb2.Post) -> float:
        return self._session.ask(pb.Request(post=post)).posted.clear_in

    def _request(self) -> pb.Request:
        return pb.Request(collect=modem_pb2.Collect(mailbox=self._mailbox, next=self._next))

    def _take(self, reply: pb.Reply) -> None:
        if not reply.HasField("mail"):
            return
        mail = reply.mail
        if mail.mailbox != self._mailbox:
            self.restarts += bool(self._mailbox)
            self._mailbox, self._next, self._told_overflowed = mail.mailbox, 0, 0
        self.overflowed += mail.overflowed - self._told_overflowed
        self._told_overflowed = mail.overflowed
        while 0 <= self._next - mail.first < len(mail.fates) and len(self._inbox) < INBOX_SIZE:
            fate = mail.fates[self._next - mail.first]
            if fate.delivered:
                self._inbox.append(_read_mail(fate))
            self._next += 1
            self._collect_at = -math.inf
