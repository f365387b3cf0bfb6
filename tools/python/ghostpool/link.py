"""The socket: it never blocks on a send, hands out replies, and is replaced when it goes quiet."""

import math
import selectors
from time import monotonic
from typing import Callable

import zmq
from google.protobuf.message import DecodeError
from zmq.utils.monitor import recv_monitor_message

from . import ghostpool_pb2 as pb
from .errors import BadIdentity, Error
from .identity import Identity

Handler = Callable[[pb.Reply], None]

SILENCE = 2.0  # seconds without an answer before a new socket is made
HEARTBEAT = 0.5
LARGEST_REQUEST = 256 << 10  # a server hangs up on more
ENCRYPTION = 64  # bytes that it adds, at most
MOST_AWAITED = 4096  # a lost world never answers, so the oldest are forgotten


def ignore(reply: pb.Reply) -> None:
    pass


class Link:
    def __init__(self, identity: Identity) -> None:
        self.identity = identity
        self.closed = False
        self.key_refused = False
        self.breaks = 0  # counts lost connections, each of which took its requests with it
        self.on_snapshot: Handler = ignore
        self.on_mail: Handler = ignore
        self._last_id = 0
        self._awaited: dict[int, Handler] = {}
        self._heard = self._probed = monotonic()
        self._asking_since = math.inf
        self._context = zmq.Context()
        # Sockets come and go; the selector gives the caller one descriptor that lasts.
        self._selector = selectors.DefaultSelector()
        try:
            self._open()
        except zmq.ZMQError as error:
            self.close()
            raise BadIdentity(f"cannot connect to {identity.server}: {error}") from error

    def close(self) -> None:
        self.closed = True
        self._selector.close()
        self._context.destroy(linger=0)

    def fileno(self) -> int:
        return self._selector.fileno()  # type: ignore[attr-defined, no-any-return]

    def send(self, request: pb.Request, handler: Handler = ignore) -> bool:
        """Says whether it went. If not it is dropped, so nothing old follows an outage."""
        self._check_open()
        self._last_id += 1
        request.version, request.id = pb.PROTOCOL_VERSION, self._last_id
        packed = request.SerializeToString()
        if len(packed) + ENCRYPTION > LARGEST_REQUEST and self.identity.server_key:
            raise ValueError(f"a server takes requests of up to {LARGEST_REQUEST >> 10} KiB")
        self._asking_since = min(self._asking_since, monotonic())
        try:
            self._socket.send(packed, zmq.NOBLOCK)
        except zmq.Again:
            return False
        self._awaited[request.id] = handler
        if len(self._awaited) > MOST_AWAITED:
            del self._awaited[next(iter(self._awaited))]
        return True

    def process(self) -> None:
        self._check_open()
        while _has_input(self._socket):
            self._deliver(self._socket.recv())
        while _has_input(self._monitor):
            event = recv_monitor_message(self._monitor)["event"]
            if event == zmq.EVENT_HANDSHAKE_FAILED_AUTH:
                self.key_refused = True
            elif event == zmq.EVENT_DISCONNECTED:
                self._note_break()
        now = monotonic()
        if now >= self._asking_since + SILENCE:
            self._replace()
        if now >= self._probe_due():
            # The universe answers this even while a world is loading, which saves the socket.
            self._probed = now
            self.send(pb.Request(heartbeat=pb.Empty()))

    def due(self) -> float:
        """When process() is next needed."""
        self._check_open()
        # A send can swallow the descriptor's signal that a reply has come.
        if _has_input(self._socket) or _has_input(self._monitor):
            return -math.inf
        return min(self._asking_since + SILENCE, self._probe_due())

    def wait(self, seconds: float) -> None:
        self._selector.select(seconds)

    def _probe_due(self) -> float:
        return max(self._heard, self._probed) + HEARTBEAT

    def _check_open(self) -> None:
        if self.closed:
            raise Error("the connection is closed")

    def _deliver(self, frame: bytes) -> None:
        self._heard, self._asking_since, self.key_refused = monotonic(), math.inf, False
        try:
            reply = pb.Reply.FromString(frame)
        except DecodeError:
            return
        if reply.id:
            self._awaited.pop(reply.id, ignore)(reply)
        elif reply.HasField("snapshot"):
            self.on_snapshot(reply)
        elif reply.HasField("mail"):
            self.on_mail(reply)

    def _note_break(self) -> None:
        self.breaks += 1
        self._awaited.clear()

    def _open(self) -> None:
        self._socket = socket = self._context.socket(zmq.DEALER)
        socket.linger = 0
        socket.immediate = 1
        socket.ipv6 = "[" in self.identity.server
        if self.identity.server_key:  # a world of one's own has none
            socket.curve_serverkey = self.identity.server_key.encode()
            socket.curve_publickey = self.identity.public_key.encode()
            socket.curve_secretkey = self.identity.secret_key.encode()
        events = zmq.EVENT_HANDSHAKE_FAILED_AUTH | zmq.EVENT_DISCONNECTED
        self._monitor = socket.get_monitor_socket(events, f"inproc://monitor-{self.breaks}")
        for each in socket, self._monitor:
            self._selector.register(each.fileno(), selectors.EVENT_READ)
        socket.connect(self.identity.server)

    def _replace(self) -> None:
        self._socket.disable_monitor()
        for each in self._monitor, self._socket:
            self._selector.unregister(each.fileno())
            each.close(linger=0)
        self._note_break()
        self._asking_since = math.inf
        self._open()


def _has_input(socket: "zmq.Socket[bytes]") -> bool:
    return bool(int(socket.getsockopt(zmq.EVENTS)) & zmq.POLLIN)
