"""Talks to the page's server as a script would, and opens the page in a real browser."""

import http.client
import json
import os
import re
import shutil
import socket
import time
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from harness import PATIENCE, eventually
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from universe import keys_of


def link_of(running):
    """The address that a command printed, and the token in it if there is one."""
    return re.search(r"the page is at ([^#;\s]+)(?:#token=(\S+))?", running.said).groups()


def token_of(identity):
    return keys_of(identity)["token"]


def processes_under(pid, command):
    """The descendants that run this hidden command."""
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        try:
            for child in map(int, listing.read_text().split()):
                words = Path(f"/proc/{child}/cmdline").read_text().split("\0")
                found += [child] * (words[1:2] == [command]) + processes_under(child, command)
        except OSError:  # it has just ended
            pass
    return found


class Site:
    def __init__(self, running, tls=None):
        self.url, self.token = link_of(running)
        self.port, self.tls = urlsplit(self.url).port, tls

    def connect(self, source="127.0.0.1"):
        how = dict(timeout=PATIENCE, source_address=(source, 0))
        if self.tls:
            return http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls, **how)
        return http.client.HTTPConnection("127.0.0.1", self.port, **how)

    def ask(self, path, token=None, method="GET", source="127.0.0.1"):
        """Sends the request, and leaves its answer to be read."""
        connection = self.connect(source)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        connection.request(method, path, headers=headers)
        return connection

    def open(self, path, token=None, method="GET"):
        return self.ask(path, token, method).getresponse()

    def get(self, path, token=None, method="GET"):
        response = self.open(path, token, method)
        return response.status, response.read().decode()

    def code(self, path, token=None):
        return self.open(path, token).status

    def status(self, token=None):
        code, text = self.get("/status", token or self.token)
        assert code == 200, text
        return json.loads(text)

    def watch(self, world, token=None):
        return Stream(self.open(events_path(world), token or self.token))

    def stall(self, world, token=None):
        """A browser that asks, and then never reads."""
        stalled = socket.socket()
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", self.port))
        head = f"GET {events_path(world)} HTTP/1.1\r\nHost: x\r\n"
        stalled.sendall(f"{head}Authorization: Bearer {token or self.token}\r\n\r\n".encode())
        return stalled


def events_path(world):
    return "/events?" + urlencode({"world": world})


class Stream:
    def __init__(self, response):
        assert response.status == 200, response.read()
        assert response.getheader("Content-Type") == "text/event-stream"
        self.response, self.topics = response, {}

    def next(self):
        """Keeps the next value and gives its topic, or None at the end."""
        head, data, blank = (self.response.readline().decode() for _ in range(3))
        if not head:
            return None
        assert head.startswith("event: ") and data.startswith("data: ") and blank == "\n"
        self.topics[head[7:-1]] = json.loads(data[6:])
        return head[7:-1]

    def until(self, topic, condition=lambda value: True):
        limit = time.monotonic() + PATIENCE
        while topic not in self.topics or not condition(self.topics[topic]):
            assert self.next() and time.monotonic() < limit, self.topics.get(topic)
        return self.topics[topic]

    def wait_for_end(self):
        eventually(lambda: not self.next())


def open_chromium(profile):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or "chromium"
    switches = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    switches += " disable-component-update disable-sync disable-dev-shm-usage"
    for switch in switches.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{switch}")
    options.add_argument(f"--user-data-dir={profile}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def set_screen(browser, width, height, scheme="dark", ratio=1):
    metrics = dict(width=width, height=height, deviceScaleFactor=ratio, mobile=width < 600)
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    feature = {"name": "prefers-color-scheme", "value": scheme}
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [feature]})
