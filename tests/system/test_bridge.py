"""`ghostpool bridge` on every kind of link, and with everything around it going wrong."""

import fcntl
import functools
import operator
import os
import pty
import random
import signal
import socket
import subprocess
import termios
import time
from pathlib import Path

import native
import pytest
from harness import (
    BALL_SCENE,
    BUILD,
    PROGRAM,
    Cable,
    children_of,
    eventually,
    free_port,
    is_alive,
    run,
    table,
    times_woken,
    write,
)

ASKED, FUSED, STALE = "1,0,0,1,0,0,0,7", "1.000,2.500,v", "1.000,7.000,s"
TEXT = ("--protocol", "text", "--deadline", "2")

RING = ", ".join(f"{{name: r{i}, rpy: [0, 0, {45 * i}], max: 20}}" for i in range(8))
RING_SCENE = f"""
format: 1
pool: {{size: [10, 5, 1.5]}}
obstacles: [{{name: gate, shape: box, size: [0.02, 1, 1.5], position: [-1.49, 0, 0.75]}}]
robots: [{{radius: 0.3, sensors: [{RING}]}}]"""


def checksummed(line):
    return f"{line}*{functools.reduce(operator.xor, line.encode()):02X}"


def test_the_text_protocol(bridge):
    _, cable = bridge(BALL_SCENE.replace("max: 20}", "max: 20}, {name: aft, rpy: [0, 0, 180]}"))
    assert cable.ask("12.5,1.1,0,1,0,0,0,9,inf") == "12.500,1.400,inf,vr"
    assert cable.ask("12.6, 1.1, 0, 1, 0, 0, 0, -, 0\r") == "12.600,-,nan,-r"
    assert cable.ask("12.7,-,-,-,-,-,-,1,2") == "12.700,1.000,2.000,rr"
    assert cable.ask(checksummed("13,0,0,1,0,0,0,9,9")) == checksummed("13.000,2.500,9.000,vr")
    assert cable.ask("14,nan,0,1,0,0,0,9,") == "14.000,9.000,nan,ss"
    assert cable.ask("15,1e300,0,1,0,0,0,9,9") == "15.000,9.000,9.000,ss"


@pytest.mark.parametrize("kind", ["serial", "udpin", "udpout", "tcpin", "tcpout"])
def test_every_kind_of_link(start, kind):
    scene = write("s.yaml", BALL_SCENE)
    style = socket.SOCK_DGRAM if "udp" in kind else socket.SOCK_STREAM
    address = ("127.0.0.1", free_port(style))
    end = socket.socket(socket.AF_INET, style)
    if kind == "serial":
        cable = Cable.as_device("port")
    elif kind.endswith("out"):
        end.bind(address)
    if kind == "tcpout":
        end.listen()
    link = "serial:port:115200" if kind == "serial" else f"{kind}:{address[0]}:{address[1]}"
    start("bridge", scene, "--link", link, *TEXT)
    if kind.endswith("in"):
        end.connect(address)
    elif kind == "udpout":
        end.settimeout(20)
        end.connect(end.recvfrom(100)[1])  # the bridge greets it, so that it knows where to send
    if kind != "serial":
        cable = Cable(end.accept()[0] if kind == "tcpout" else end)
    assert cable.ask(ASKED) == FUSED


def test_a_burst_is_answered_whole_and_in_order(bridge):
    _, cable = bridge()
    cable.send("".join(f"{i},0,0,1,0,0,0,7\n" for i in range(1500)))
    assert [cable.line() for _ in range(1500)] == [f"{i}.000,2.500,v" for i in range(1500)]


def test_text_noise_costs_only_the_lines_that_it_touches(bridge):
    running, cable = bridge()
    noise = random.Random(1).randbytes(3000)
    for junk in [
        b"Booting v1.2...\r\n",
        noise + b"\n",
        b"1,0,0,1,0\n",
        b"9" * 5000 + b"\n",
        b"\xff",
    ]:
        cable.send(junk)
        assert cable.ask(ASKED) == FUSED
    cable.send("2,0,0,1,0,0,0,7*00\n")
    assert cable.ask(ASKED) == FUSED
    assert running.stop() == 0
    assert "wrong number of fields" in running.said and "bad checksum" in running.said


def test_native_noise_costs_only_the_frames_that_it_touches(bridge):
    _, cable = bridge(protocol="native")
    good = native.report(9, 0, (0, 0, 1000), [7000])
    damaged = good[:10] + bytes([good[10] ^ 0x40]) + good[11:]
    junks = [b"Booting...\r\n", random.Random(2).randbytes(3000), good[:20], damaged]
    for sequence, junk in enumerate(junks):
        cable.send(junk + native.report(sequence, 100 * sequence, (0, 0, 1000), [7000]))
        assert native.read_reply(cable) == (sequence, 0, [(2500, "v")])
    cable.send(native.frame(1, 77, b"future", version=2))
    assert native.read_frame(cable) == (255, 77, b"\x01")


def test_native_poses_and_ranges_at_their_own_rates_and_a_contact(bridge):
    running, cable = bridge(protocol="native")
    cable.send(native.report(1, 0, (0, 0, 1000)) + native.report(2, 100, (50, 0, 1000)))
    cable.send(native.report(3, 200, None, [native.CLEAR]))
    cable.send(native.report(4, 300, (6000, 0, 1000)) + native.report(5, 400, (6100, 0, 1000)))
    assert [native.read_reply(cable)[1:] for _ in range(5)] == [
        (0, []),
        (0, []),
        (0, [(2400, "v")]),
        (1, []),
        (0, []),
    ]
    running.wait_for("collision with ball at t = 0.300")


def test_the_native_protocol_keeps_up_at_9600_baud(bridge):
    """Each direction is a wire of 960 bytes a second, on the test's own clock."""
    _, cable = bridge(RING_SCENE, protocol="native")
    outward_free = homeward_free = 0
    lags = []
    for i in range(100):
        report = native.report(i, 100 * i, (-4000 + i, 0, 750), [9000] * 8)
        outward_free = max(outward_free, i / 10) + len(report) / 960
        for byte in report:
            cable.send(bytes([byte]))
        eventually(lambda: cable.buffer.count(0) >= 2 or not cable.fill())
        size = len(cable.buffer)
        homeward_free = max(homeward_free, outward_free) + size / 960
        lags.append(homeward_free - i / 10)
        sequence, _, readings = native.read_reply(cable)
        assert (sequence, readings[0]) == (i, (2500 - i, "v")) and max(size, len(report)) <= 64
    assert 0.1 < lags[0] and max(lags) == pytest.approx(lags[0])  # overlapping, with no backlog


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_a_killed_or_stopped_world_leaves_the_robot_answered_and_comes_back(bridge, blow):
    running, cable = bridge(deadline=0.02)
    eventually(lambda: cable.ask(ASKED) == FUSED)
    (world,) = children_of(running.pid)
    os.kill(running.pid, signal.SIGSTOP)  # so that the next reading surely meets the outage
    os.kill(world, blow)
    write("scene.yaml", "broken: [")
    cable.send(ASKED + "\n")
    os.kill(running.pid, signal.SIGCONT)
    assert cable.line() == STALE
    eventually(lambda: cable.ask(ASKED) == FUSED)
    assert not is_alive(world)


def test_a_killed_bridge_leaves_no_world(bridge):
    running, _ = bridge()
    (world,) = children_of(running.pid)
    running.stop(signal.SIGKILL)
    eventually(lambda: not is_alive(world))


def test_an_unplugged_port_is_reopened_without_spinning(start):
    cable = Cable.as_device("port")
    running = start("bridge", write("s.yaml", BALL_SCENE), "--link", "serial:port:9600", *TEXT)
    assert cable.ask(ASKED) == FUSED
    cable.close()
    os.unlink("port")
    before = times_woken(running.pid)
    time.sleep(1)
    wakes, ticks = (after - earlier for after, earlier in zip(times_woken(running.pid), before))
    assert wakes < 100 and ticks < 20
    cable = Cable.as_device("port")
    eventually(lambda: cable.send(ASKED + "\n") or cable.fill(0.2))
    assert cable.line() == FUSED


@pytest.fixture
def on_terminal():
    screen, inner = pty.openpty()
    words = ["bridge", write("s.yaml", BALL_SCENE), "--link", "pty:robot", *TEXT]
    process = subprocess.Popen(
        [PROGRAM, *words],
        stdin=inner,
        stderr=inner,
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )
    screen = Cable(screen)
    screen.until(b"ready")
    yield process, screen, inner, Cable.to_pty("robot")
    process.kill()
    process.wait()


def test_keys_and_the_status_line(on_terminal):
    process, screen, inner, cable = on_terminal
    assert cable.ask(ASKED) == FUSED
    screen.until(b"virtual 100%  stale 0  latency")
    screen.send("\x1a")  # Ctrl-Z must not freeze it
    screen.send("f")
    screen.until(b"FUSION OFF")
    assert cable.ask(ASKED) == "1.000,7.000,r"
    screen.send("q")
    assert process.wait(20) == 0 and not os.path.lexists("robot")
    assert termios.tcgetattr(inner)[3] & termios.ECHO


def test_a_held_key_leaves_fusion_off(on_terminal):
    process, screen, inner, cable = on_terminal
    for _ in range(2):
        screen.send("f")
        eventually(lambda: fcntl.ioctl(inner, termios.FIONREAD, bytes(4)) == bytes(4))
        assert cable.ask(ASKED) == "1.000,7.000,r"
    time.sleep(1.1)  # the key's rest
    screen.send("f")
    screen.until(b"fusion is on")


def test_a_blocked_terminal_leaves_the_robot_answered(on_terminal):
    process, screen, inner, cable = on_terminal
    termios.tcflow(inner, termios.TCOOFF)
    for i in range(3000):  # each crosses the ball, and so has something to say
        assert cable.ask(f"{i},{6 * (i % 2)},0,1,0,0,0,7").endswith("r" if i % 2 else "v")
    process.terminate()
    assert process.wait(20) == 0


def test_what_cannot_start_says_why():
    scene = write("s.yaml", BALL_SCENE)
    assert "ttyGone" in run("bridge", scene, "--link", "serial:ttyGone:9600", status=3).stderr
    write(scene, BALL_SCENE.replace("sphere, radius: 0.5", "mesh, file: gone.stl"))
    assert "s.yaml:3:" in run("bridge", scene, "--link", "pty:robot", status=2).stderr


def test_bridge_and_world_stay_under_100_mb(bridge):
    running, cable = bridge(RING_SCENE)
    cable.ask("0,0,0,1,0,0,0" + ",5" * 8)
    statuses = [
        Path(f"/proc/{p}/status").read_text() for p in [running.pid, *children_of(running.pid)]
    ]
    assert sum(int(status.split("VmRSS:")[1].split()[0]) for status in statuses) < 100_000


def test_cortex_m_firmware_under_qemu(start):
    start("bridge", write("s.yaml", RING_SCENE), "--link", "pty:robot", "--deadline", "0.3")
    qemu = "qemu-system-arm -M mps2-an385 -display none -monitor none -no-reboot"
    qemu += " -chardev serial,id=link,path=robot -serial chardev:link -serial stdio -kernel"
    command = [*qemu.split(), BUILD / "firmware" / "cortex-m3.elf"]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=90)
    rows = [row for row in table(result.stdout.decode()) if "s" not in row["sources"]]
    assert len(rows) >= 12 and any(row["contact"] == "1" for row in rows)
    for row in rows:
        x = float(row["x"])
        expected = max(-1.5 - x, 0.05) if x < -1.48 else 5 - x
        assert float(row["r0"]) == pytest.approx(expected, abs=1e-3)
        assert row["sources"][0] == ("v" if x < -1.48 else "r")


def test_with_a_long_deadline_readings_wait_together_and_not_in_the_link(bridge):
    running, cable = bridge(deadline=2)
    (world,) = children_of(running.pid)
    os.kill(world, signal.SIGSTOP)
    for _ in range(200):
        cable.send(ASKED + "\n")
        time.sleep(0.001)
    assert [cable.line() for _ in range(200)] == [STALE] * 200
    running.stop()
    assert "stale samples: 200 late\n" in running.said  # none was read after the world was given up
