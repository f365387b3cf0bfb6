"""The page's server, as scripts and monitors meet it: tokens, teams, streams and faults."""

import hashlib
import os
import signal
import socket
import sqlite3
import ssl
import subprocess
from pathlib import Path

import numpy as np
import pytest
import shapes
from harness import BALL_SCENE, eventually, free_port, run, write
from prometheus_client.parser import text_string_to_metric_families
from universe import BALL_WORLD, Raw, Server, cause, keys_of
from web import Site, events_path, processes_under, token_of

HTTP = "--http", "127.0.0.1:0"
GUARDED = "/status", "/metrics", "/events", events_path("blue/w")
UNKNOWN = "gp1_" + "A" * 32
LINK = "--link", "pty:robot"


@pytest.fixture
def server(start):
    return Server(start, "--http", f"127.0.0.1:{free_port()}")


@pytest.fixture
def site(server):
    return Site(server.running)


@pytest.fixture
def ada(server):
    identity = server.invite("ada", "blue")
    server.create(identity)
    return identity


def metrics_of(site, token=None):
    families = text_string_to_metric_families(site.get("/metrics", token or site.token)[1])
    return {
        (sample.name.removeprefix("ghostpool_"), *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }


def new_token(identity, *words):
    return run("token", "--as", identity, "--bare", *words).stdout.strip()


def test_only_the_page_s_files_and_its_health_need_no_token(site, ada):
    assert site.get("/healthz") == (200, "ok\n")
    page = site.open("/")
    assert b"<title>Ghostpool" in page.read()
    assert "default-src 'self'" in page.getheader("Content-Security-Policy")
    assert site.open("/layers/pool.js").getheader("Content-Type").startswith("text/javascript")
    assert site.code("/../state/admin.key") == 404
    assert site.get("/status", token_of(ada), "POST")[0] == 405
    for path in GUARDED:
        for token in None, "nonsense", UNKNOWN, token_of(ada)[:-1]:
            code, text = site.get(path, token)
            assert code == 401 and "blue" not in text
        assert site.code(path, token_of(ada)) == 200
    assert site.code(f"/status?token={token_of(ada)}") == 401


def test_a_token_sees_what_its_holder_sees(server, site, ada):
    eve = server.invite("eve", "red", "spectator")
    assert keys_of(eve)["page"] == f"{site.url}#token={token_of(eve)}"
    assert site.status(token_of(eve))["worlds"] == []
    assert "blue" not in site.get("/status", token_of(eve))[1]
    assert "blue" not in site.get("/metrics", token_of(eve))[1]
    hidden = site.get(events_path("blue/w"), token_of(eve))
    assert hidden[0] == 404 and hidden == site.get(events_path("blue/none"), token_of(eve))

    server.world(ada, "share", "w", "red")
    stream = site.watch("blue/w", token_of(eve))
    assert [each["name"] for each in stream.until("obstacles")] == ["ball"]
    assert "state/" not in site.get("/status", token_of(eve))[1]
    server.world(ada, "unshare", "w", "red")
    stream.wait_for_end()
    assert site.code(events_path("blue/w"), token_of(eve)) == 404


def test_tokens_are_stored_hashed_and_can_be_replaced_and_revoked(server, site, ada):
    first = token_of(ada)
    assert run("token", "--as", ada).stdout == f"{site.url}#token={first}\n"
    stored = b"".join(path.read_bytes() for path in Path("state").glob("*.*"))
    assert hashlib.sha256(first.encode()).hexdigest().encode() in stored
    assert first.encode() not in stored and first not in server.running.said

    stream = site.watch("blue/w", first)
    second = new_token(ada, "--new")
    assert (site.code("/status", first), site.code("/status", second)) == (401, 200)
    stream.wait_for_end()

    bob = server.invite("bob", "blue")
    assert "only an admin" in run("token", "--revoke", "ada", "--as", bob, status=3).stderr
    taken = dict(token_hash=hashlib.sha256(second.encode()).hexdigest())
    assert cause(Raw(bob).ask(set_token=taken)) == "BAD_INPUT"
    run("token", "--revoke", "blue/ada", "--as", server.admin)
    assert site.code("/status", second) == 401 and server.status(ada)
    assert ("admin/admin", "revoke token", "blue/ada") in server.audit()

    run("revoke", bob, "--as", server.admin)
    assert site.code("/status", token_of(bob)) == 401
    third = new_token(ada)
    server.running.stop()
    server.restart()
    codes = [site.code("/status", token) for token in (first, second, token_of(bob), third)]
    assert codes == [401, 401, 401, 200]


def test_a_state_folder_and_identities_from_before_tokens_still_work(server, site, ada):
    server.running.stop()
    with sqlite3.connect("state/universe.db") as database:
        database.executescript("DROP TABLE tokens; DROP TABLE links; PRAGMA user_version = 1")
    database.close()
    lines = Path(ada).read_text().splitlines(keepends=True)
    write(ada, "".join(line for line in lines if not line.startswith(("token", "page"))))
    write(ada, Path(ada).read_text().replace("format: 1", "format: 1  # from last year"))
    before = keys_of(ada)
    server.restart()
    token = new_token(ada)
    assert before.items() < keys_of(ada).items() and token_of(ada) == token
    assert [world["id"] for world in site.status(token)["worlds"]] == ["blue/w"]
    assert site.status(new_token(server.admin))["you"]["role"] == "admin"


def test_an_invitation_for_one_s_own_key_holds_no_token(server, site):
    key = run("keygen", "--out", "kim.key").stdout.strip()
    run("invite", "--as", server.admin, "--team", "blue", "--public-key", key, "--out", "kim.txt")
    assert "gp1_" not in Path("kim.txt").read_text()
    run("accept", "kim.txt", "kim.key")
    assert site.status(new_token("kim.key"))["you"]["name"] == "kim"


def test_one_subscription_feeds_a_world_s_browsers_up_to_the_quota(server, site, ada):
    run("quota", "blue", "--agents", 12, "--as", server.admin)
    _, robot = server.bridge(ada)
    streams = [site.watch("blue/w", token_of(ada)) for _ in range(12)]
    assert site.code(events_path("blue/w"), token_of(ada)) == 429
    streams[0].until("frame")

    def senses(frame):
        assert robot.ask("1,1,0,1,0,0,0,9") == "1.000,1.500,v"
        return frame["robots"] and frame["robots"][0].get("senses")

    for stream in streams:
        (seen,) = stream.until("frame", senses)["robots"]
        reading = seen["senses"]["readings"][0]
        assert seen["pose"][:3] == [1, 0, 1] and reading["source"] == "virtual"
        assert (reading["real"], reading["ghost"], reading["fused"]) == (9, 1.5, 1.5)
    agents = sorted(agent["person"] for agent in server.state_of("blue")["agents"])
    assert agents == ["blue/ada", "the web page"]
    metrics = metrics_of(site, token_of(ada))
    assert metrics["world_browsers", "blue/w"] == 12 and metrics["world_agents", "blue/w"] == 2
    assert metrics["team_quota", "blue", "agents"] == 12
    assert metrics["world_state", "blue/w", "running"] == 1


def test_a_mesh_is_shown_in_few_triangles_that_keep_its_shape(server, site, ada):
    steps = np.linspace(0, 2 * np.pi, 4001)
    rim = np.stack([2 * np.cos(steps), np.sin(steps), 0 * steps], axis=1)
    shapes.write_stl("cone.stl", np.array([(a, b, (0, 0, 1)) for a, b in zip(rim, rim[1:])]))
    stream = site.watch("blue/w", token_of(ada))
    stream.until("frame")
    server.world(ada, "add", "w", "{name: cone, shape: mesh, file: cone.stl, scale: 2}")
    key = stream.until("obstacles", lambda listed: len(listed) == 2)[1]["mesh"]
    mesh = stream.until("meshes")[str(key)]
    assert 100 < len(mesh["triangles"]) / 3 <= 3000
    x, y, z = np.array(mesh["vertices"]).T
    assert np.hypot(x / 4, y / 2) - z / 2 == pytest.approx(1, abs=0.002)
    assert (x.min(), y.max(), z.min()) == pytest.approx((-4, 2, -2), abs=0.03)


def test_a_bridge_s_mesh_pool_is_shown_up_to_the_surface(bridge):
    shapes.write_stl("pool.stl", shapes.box((-4, -1, -2), (5, 3, 0.5)))
    running, _ = bridge(BALL_SCENE + "name: w\npool: {file: pool.stl}\n", *HTTP)
    vertices = np.array(Site(running).watch("w").until("meshes")["pool"]["vertices"])
    assert [*vertices.min(axis=0), *vertices.max(axis=0)] == [-4, -3, 0, 5, 1, 2]


def test_dead_processes_are_replaced_and_a_silent_server_vouches_for_nobody(server, site, ada):
    stream = site.watch("blue/w", token_of(ada))
    stream.until("link", lambda link: link["live"])
    (feed,) = processes_under(server.running.pid, "web-feed")
    os.kill(feed, signal.SIGKILL)
    assert "Killed" in stream.until("link", lambda link: not link["live"])["cause"]
    stream.until("link", lambda link: link["live"])

    (front,) = processes_under(server.running.pid, "web")
    os.kill(front, signal.SIGKILL)
    server.running.wait_for("the page's process ended")
    stream = site.watch("blue/w", token_of(ada))

    os.kill(server.running.pid, signal.SIGSTOP)
    stream.wait_for_end()
    eventually(lambda: site.get("/healthz") == (503, "the server does not answer\n"))
    os.kill(server.running.pid, signal.SIGCONT)
    eventually(lambda: site.code("/status", token_of(ada)) == 200)


def test_a_stalled_browser_or_page_holds_up_nobody(bridge):
    mover = (
        "- {shape: sphere, radius: 0.1, position: [%d, 50, 1], speed: 1, waypoints: [[0, 60, 1]]}\n"
    )
    crowd = "obstacles:\n- {shape: sphere, radius: 0.5, position: [3, 0, 1]}\n"
    crowd += "".join(mover % i for i in range(400))
    running, robot = bridge(f"format: 1\nname: w\n{crowd}" + BALL_SCENE.splitlines()[-1], *HTTP)
    site = Site(running)
    with site.stall("w"):
        stream = site.watch("w")
        stream.until("status", lambda status: status["web_drops"]["update skipped"] > 3)
        began = stream.until("frame")["time"]
        stream.until("frame", lambda frame: frame["time"] > began + 0.3)
        (front,) = processes_under(running.pid, "web")
        os.kill(front, signal.SIGSTOP)
        for step in range(200):
            assert robot.ask(f"{step},1,0,1,0,0,0,9").endswith(",1.500,v")
        assert running.stop() == 0


def test_a_bridge_has_a_token_of_its_own_and_tells_its_state(bridge):
    running, robot = bridge(BALL_SCENE, *HTTP)
    site = Site(running)
    assert site.code("/status") == site.code("/status", UNKNOWN) == 401
    for x in 1, -10:
        robot.ask(f"{11 - x},{x},0,1,0,0,0,9")
    eventually(lambda: site.status()["bridge"]["samples"] == 2)
    metrics = metrics_of(site)
    assert [metrics["bridge_readings_total", "tb", kind] for kind in ("real", "virtual")] == [1, 1]
    assert metrics["bridge_least_clearance_meters", "tb"] == pytest.approx(1.1)
    assert site.get("/healthz") == (200, "ok\n")
    running.process.send_signal(signal.SIGUSR1)
    eventually(lambda: site.status()["bridge"]["state"] == "FUSION OFF")

    running.stop()
    again = Site(bridge(BALL_SCENE, *HTTP)[0])
    kept = Path("cache/ghostpool/page-token")
    assert again.token == site.token and kept.stat().st_mode & 0o077 == 0
    kept.unlink()
    assert again.code("/status", site.token) == 401
    assert again.code("/status", kept.read_text()) == 200


def test_a_bridge_on_a_server_takes_the_team_s_tokens_and_outlives_the_server(server, ada):
    eve = server.invite("eve", "red")
    server.create(ada, "other", BALL_WORLD)
    running, _ = server.bridge(ada, "w", "a", *HTTP, deadline=0.1)
    site = Site(running)
    assert site.watch("blue/w", token_of(ada)).until("obstacles")[0]["name"] == "ball"
    assert site.code(events_path("blue/other"), token_of(ada)) == 404
    assert (site.code("/status", token_of(eve)), site.code("/status", UNKNOWN)) == (403, 401)
    stream = site.watch("blue/w")
    stream.until("status", lambda status: status["bridge"]["state"] == "fusing")
    server.running.stop()
    stream.until("status", lambda status: status["bridge"]["state"] == "NO WORLD")
    assert site.get("/healthz") == (503, "the bridge has no world\n")


def test_tls(bridge):
    for name in "one", "other":
        words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pool"
        words += f" -addext subjectAltName=IP:127.0.0.1 -keyout {name}.key -out {name}.pem"
        subprocess.run(["openssl", *words.split()], check=True, capture_output=True)
    Path("one.pem").write_bytes(
        b"\xef\xbb\xbf" + Path("one.pem").read_bytes().replace(b"\n", b"\r\n")
    )
    running, _ = bridge(BALL_SCENE, *HTTP, "--tls-cert", "one.pem", "--tls-key", "one.key")
    trusted = Path("one.pem").read_text(encoding="utf-8-sig")
    site = Site(running, ssl.create_default_context(cadata=trusted))
    assert site.url.startswith("https://")
    assert site.watch(site.status()["worlds"][0]["id"]).until("obstacles")[0]["name"] == "ball"
    with pytest.raises(OSError):
        Site(running).get("/healthz")
    running.stop()
    for key, why in ("other.key", "its own key"), ("absent.key", "absent.key"):
        words = "--tls-cert", "one.pem", "--tls-key", key
        assert why in run("bridge", "scene.yaml", *LINK, *HTTP, *words, status=2).stderr


def test_bad_options_are_explained():
    serve = "serve", "--state", "state", "--listen", f"tcp://127.0.0.1:{free_port()}"
    for words in serve, ("bridge", "demo", *LINK):
        assert "HOST:PORT" in run(*words, "--http", "http://127.0.0.1:80", status=2).stderr
        assert "--tls-key" in run(*words, *HTTP, "--tls-cert", "x", status=2).stderr
        assert "--http HOST" in run(*words, "--http-insecure", status=2).stderr
        with socket.create_server(("127.0.0.1", 0)) as rival:
            taken = f"127.0.0.1:{rival.getsockname()[1]}"
            assert "in use" in run(*words, "--http", taken, status=3).stderr
