"""The way to a server: a loopback TCP relay that can delay what passes, and be cut."""

import contextlib
import queue
import socket
import threading
import time


def spawn(work, *arguments):
    def quietly():
        with contextlib.suppress(OSError):
            work(*arguments)

    threading.Thread(target=quietly, daemon=True).start()


class Wire:
    """While it is cut, nothing passes and nothing closes, as when a router fails."""

    def __init__(self, server):
        self.far = "127.0.0.1", int(server.rsplit(":", 1)[1])
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"tcp://127.0.0.1:{self.listener.getsockname()[1]}"
        self.words = "--server", self.address
        self.delay = 0  # seconds, each way
        self.up, self.down = threading.Event(), threading.Event()
        self.mend()
        spawn(self._accept)

    def cut(self, only_up=False):
        """`up` is towards the server."""
        self.up.clear()
        if not only_up:
            self.down.clear()

    def mend(self):
        self.up.set()
        self.down.set()

    def close(self):
        self.mend()
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def _accept(self):
        while True:
            spawn(self._connect, self.listener.accept()[0])

    def _connect(self, near):
        with near, socket.create_connection(self.far) as far:
            ended = threading.Event()
            for source, sink, passable in (near, far, self.up), (far, near, self.down):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                under_way = queue.Queue()
                spawn(self._take, source, under_way)
                spawn(self._give, sink, under_way, passable, ended)
            ended.wait()
            for end in near, far:
                with contextlib.suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

    def _take(self, source, under_way):
        try:
            while data := source.recv(1 << 16):
                under_way.put((time.monotonic() + self.delay, data))
        finally:
            under_way.put(None)

    @staticmethod
    def _give(sink, under_way, passable, ended):
        try:
            for due, data in iter(under_way.get, None):
                time.sleep(max(0, due - time.monotonic()))
                passable.wait()
                sink.sendall(data)
            passable.wait()
        finally:
            ended.set()
