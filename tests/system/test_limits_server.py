"""The server's limits, each met under a cap on the memory and the time that it may use."""

import hashlib
import resource
import socket
import sqlite3
from pathlib import Path

import pytest
import zmq
from capped import caps
from harness import BALL_SCENE, PATIENCE, eventually, run, write
from universe import BALL, Raw, Server, cause
from web import Site

KIB = 1024


@pytest.fixture
def server(start):
    server = Server(start, "--world-memory", 400, preexec_fn=caps(512, 5))
    server.create(server.invite("ada", "blue"))
    yield server
    assert server.running.stop() == 0


def test_the_size_of_a_message(server):
    ada = Raw("ada.key")
    data = bytes(255 * KIB)
    whole = dict(hash=hashlib.sha256(data).hexdigest(), size=len(data), data=data)
    assert ada.ask(put_asset=whole).asset.offset == len(data)
    assert "64 KiB" in ada.ask(world="w", join=dict(robot="a" * 64 * KIB)).refusal.text
    padded = dict(action="ADD", name="other", definition=BALL.ljust(16 * KIB))
    assert ada.ask(world="w", edit=padded).HasField("edited")
    padded["definition"] += " "
    assert "16 KiB" in ada.ask(world="w", edit=padded).refusal.text


def test_a_message_of_more_frames_than_there_is_memory_for(server):
    ada = Raw("ada.key")
    with ada.socket.get_monitor_socket(zmq.EVENT_DISCONNECTED) as monitor:
        ada.socket.send_multipart([zmq.Frame(bytes(250_000))] * 8000, copy=False)
        assert monitor.poll(PATIENCE * 1000)
        ada.socket.disable_monitor()
    ada.socket.close()
    assert server.status()["drops"]["endless message"] == 1


def test_files_worlds_and_names(server):
    ada = Raw("ada.key")
    scene = ada.put("scene.yaml", BALL_SCENE.encode())
    files = [dict(scene, name=f"meshes/part-{number}.stl") for number in range(1000)]
    assert not cause(ada.ask(world="n" * 55, create=dict(files=files)))
    assert "1000 files" in ada.ask(world="x", create=dict(files=files + [scene])).refusal.text
    assert "55 bytes" in ada.ask(world="n" * 56, create=dict(files=[scene])).refusal.text
    assert "2000 MB" in ada.ask(put_asset=dict(hash="0" * 64, size=2001 * 10**6)).refusal.text


def test_years_of_recordings_are_all_listed(server):
    with sqlite3.connect("state/universe.db") as database:
        (team,) = database.execute("SELECT id FROM teams WHERE name = 'blue'").fetchone()
    folder = Path(f"state/recordings/{team}")
    folder.mkdir(parents=True)
    for number in range(3000):
        write(folder / f"{number}.mcap", "x")
    assert len(Raw("ada.key").ask(recordings={}).bundle.files) == 3000


@pytest.fixture
def crowd():
    """A list for thousands of connections."""
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    connections = []
    yield connections
    for connection in connections:
        connection.close()


def test_connections_that_never_speak_keep_nobody_from_the_server(server, crowd):
    port = int(server.address.rpartition(":")[2])
    for _ in range(50):
        crowd += [socket.create_connection(("127.0.0.1", port)) for _ in range(90)]
        newcomer = Raw("ada.key")
        with newcomer.socket:
            assert not cause(newcomer.ask(recordings={}))
    eventually(lambda: server.status()["drops"]["connection that never spoke"] > 0)


def test_connections_with_no_token_keep_nobody_from_the_page(bridge, crowd):
    site = Site(bridge("name: w" + BALL_SCENE, "--http", "127.0.0.1:0")[0])
    stream = site.watch("w")
    for _ in range(35):  # more than it has connections
        crowd += [socket.create_connection(("127.0.0.1", site.port)) for _ in range(100)]
        assert site.status()["worlds"][0]["browsers"] == 1
    eventually(lambda: site.status()["web_drops"]["too many at once"] > 0)
    stream.until("status", lambda status: status["web_drops"]["too many at once"] > 0)


def test_one_page_too_many_is_turned_away_until_another_closes(bridge, crowd):
    site = Site(bridge("name: w" + BALL_SCENE, "--http", "127.0.0.1:0")[0])
    for _ in range(20):
        asked = [site.ask("/events", site.token) for _ in range(100)]
        crowd += [connection.getresponse() for connection in asked]
    assert {page.status for page in crowd} == {200}
    refused = site.open("/events", site.token)
    assert refused.status == 429 and b"2000 pages" in refused.read()
    crowd.pop().close()
    asked.pop().close()
    eventually(lambda: site.code("/events", site.token) == 200)


def state_files():
    return {path: path.read_bytes() for path in Path("state").rglob("*") if path.is_file()}


def test_a_newer_state_folder_or_identity_is_refused_and_left_as_it_is(server):
    assert server.running.stop() == 0
    serve = "serve", "--state", "state", "--listen", "tcp://127.0.0.1:0"
    write(server.admin, Path(server.admin).read_text().replace("format: 1", "format: 2"))
    key, audit = Path(server.admin).read_text(), server.audit()
    for words in serve, ("status", "--as", server.admin):
        assert "only format 1; use a newer one" in run(*words, status=2).stderr
    assert (Path(server.admin).read_text(), server.audit()) == (key, audit)

    database = sqlite3.connect("state/universe.db")
    database.execute("PRAGMA user_version = 99")
    database.close()
    before = state_files()
    for words in serve, ("backup", "state", "copy"):
        assert "has schema 99" in run(*words, status=2).stderr
    assert state_files() == before and not list(Path().glob("copy*"))
