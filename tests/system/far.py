"""A long way to a server: a loopback proxy that delays what passes, and can be cut."""

import contextlib
import queue
import socket
import threading
import time

from harness import eventually

AT_ORIGIN = "1,0,0,1,0,0,0,inf"
CLEAR, BALL_AHEAD, STALE = "1.000,inf,r", "1.000,2.500,v", "1.000,inf,s"


class Ocean:
    """`delay` is each way, in seconds. Unless it is `passable`, bytes wait unannounced."""

    def __init__(self, server, delay=0):
        self.target = ("127.0.0.1", int(server.address.rsplit(":", 1)[1]))
        self.delay = delay
        self.passable = threading.Event()
        self.passable.set()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.words = "--server", f"tcp://127.0.0.1:{self.listener.getsockname()[1]}"
        self.spawn(self.accept)

    def spawn(self, work, *arguments):
        def quietly():
            with contextlib.suppress(OSError):
                work(*arguments)

        threading.Thread(target=quietly, daemon=True).start()

    def accept(self):
        while True:
            self.spawn(self.connect, self.listener.accept()[0])

    def connect(self, near):
        with near, socket.create_connection(self.target) as far:
            ended = threading.Event()
            for source, sink in (near, far), (far, near):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                under_way = queue.Queue()
                self.spawn(self.take, source, under_way)
                self.spawn(self.give, sink, under_way, ended)
            ended.wait()
            for end in near, far:
                with contextlib.suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

    def take(self, source, under_way):
        try:
            while data := source.recv(1 << 16):
                under_way.put((time.monotonic() + self.delay, data))
        finally:
            under_way.put(None)

    def give(self, sink, under_way, ended):
        try:
            for due, data in iter(under_way.get, None):
                time.sleep(max(0, due - time.monotonic()))
                self.passable.wait()
                sink.sendall(data)
        finally:
            ended.set()

    def close(self):
        self.passable.set()
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()


def comes_to_read(cable, expected):
    eventually(lambda: cable.ask(AT_ORIGIN) == expected)


def range_ahead(cable):
    return float(cable.ask(AT_ORIGIN).split(",")[1])
