"""The viewer's real window under Xvfb, and its screenshots."""

import json
import signal
import threading
from pathlib import Path

import desktop as screen
import devices
import numpy as np
import pytest
from desktop import box_round, magenta, painted, pixels_of
from harness import PROGRAM, Cable, children_of, eventually, is_alive, run, write
from recordings import swim
from shapes import box, write_stl
from universe import Raw
from wire import Wire

pytestmark = pytest.mark.usefixtures("viewer_is_built")

# In a plan, north is to the right and east is down.
TANK = """
format: 1
name: tank
pool: {size: [10, 5, 2]}
obstacles: [{name: ball, shape: sphere, radius: 0.5, position: [2, 0, 1], colour: [255, 0, 255]}]
robots: [{name: a, radius: 0.3, position: [-3, 0, 1], sensors: [{name: fore, max: 20}]}]
"""
PLAN = ("--camera", "plan", "--no-panels")


def fore(robot):
    """The fused range from 3 m south of the middle, where the real wall is 8 m away."""
    return float(robot.ask("1,-3,0,1,0,0,0,8").split(",")[1])


def picture(*words, name="shot.png"):
    run("view", *words, "--size", "800x500", "--screenshot", name, env=screen.without_display())
    return pixels_of(name)


def obstacles(scene):
    listed = json.loads(run("check", scene, "--json").stdout)["obstacles"]
    return {each["name"]: (np.add(each["min"], each["max"]) / 2).tolist() for each in listed}


def test_editing_in_the_window_changes_what_the_robot_senses(desktop, bridge, start):
    running, robot = bridge(TANK, "--record", "run.mcap")
    viewer = desktop.view(start, "scene.yaml", *PLAN)
    assert "the bridge's world" in viewer.said and fore(robot) == 4.5
    x, y, metre = desktop.find()

    desktop.drag(x, y, -2 * metre)
    eventually(lambda: fore(robot) == pytest.approx(2.5, abs=0.08))
    eventually(lambda: abs(desktop.find()[0] - (x - 2 * metre)) < 4)
    desktop.do("key", "ctrl+z")
    eventually(lambda: fore(robot) == 4.5)
    eventually(lambda: abs(desktop.find()[0] - x) < 4)

    desktop.do("mousemove", x, y, "mousedown", 1, "mousemove", x - 5 * metre, y, "mouseup", 1)
    viewer.wait_for("from the live robot 'a'; keep 0.5 m away, or hold Ctrl")
    assert fore(robot) == 4.5

    desktop.do("key", "Delete")
    eventually(lambda: fore(robot) == 8)
    desktop.do("mousemove", x + metre, y, "key", "b")
    assert 5.4 < eventually(lambda: fore(robot) < 8 and fore(robot)) < 6
    desktop.do("key", "ctrl+s")
    viewer.wait_for("saved scene-edited.yaml")
    ((name, centre),) = obstacles("scene-edited.yaml").items()
    assert name.startswith("box") and centre == pytest.approx([3, 0, 1], abs=0.08)
    assert Path("scene.yaml").read_text() == TANK

    desktop.do("key", "question")
    eventually(lambda: desktop.shows((0x14, 0x22, 0x2F), 100_000))
    desktop.do("key", "Escape", "key", "ctrl+q")
    assert viewer.wait() == 0

    # The recording has the edits, and going back takes them out again.
    running.stop()
    desktop.view(start, "run.mcap", "--at", 1000, *PLAN)
    assert not magenta(desktop.pixels()).any()
    desktop.do("key", "Home")
    desktop.find()


def test_undo_waits_for_an_edit_that_is_still_on_its_way(desktop, start):
    viewer = desktop.view(start, write("scene.yaml", TANK), *PLAN, "--save-as", "out.yaml")
    x, y, metre = desktop.find()
    drag = "mousemove", x, y, "mousedown", 1, "mousemove", x, y + metre, "mouseup", 1
    viewer.process.send_signal(signal.SIGSTOP)  # so that it gets them all in one frame
    desktop.do(*drag, "key", "ctrl+z", "key", "ctrl+s")
    viewer.process.send_signal(signal.SIGCONT)
    viewer.wait_for("saved out.yaml")
    assert "nothing to undo" not in viewer.said
    assert obstacles("out.yaml")["ball"] == pytest.approx([2, 0, 1])


def test_an_undo_that_a_robot_is_in_the_way_of_can_be_tried_again(desktop, bridge, start):
    _, robot = bridge(TANK)
    viewer = desktop.view(start, "scene.yaml", *PLAN)
    x, y, _ = desktop.find()
    desktop.do("mousemove", x, y, "click", 1, "key", "Delete")
    eventually(lambda: fore(robot) == 8)
    robot.ask("1,2,0,1,0,0,0,3")
    desktop.do("key", "ctrl+z")
    viewer.wait_for("keep 0.5 m away, or undo again when it has left")
    assert fore(robot) == 8
    desktop.do("key", "ctrl+z")
    eventually(lambda: fore(robot) == 4.5)


class SlowToConnect(Wire):
    """While it is not `open`, new connections wait."""

    def __init__(self, server):
        self.open = threading.Event()
        self.open.set()
        super().__init__(server)

    def _connect(self, near):
        self.open.wait()
        super()._connect(near)


def test_the_window_goes_on_while_a_mesh_is_fetched(desktop, server, start):
    server.create(ann := server.invite("ann", "red"), scene=TANK)
    wire = SlowToConnect(server.address)
    viewer = desktop.view(start, "--as", ann, "--world", "w", *wire.words, *PLAN)
    wire.open.clear()
    write_stl("plank.stl", box((-1, -0.2, -0.1), (1, 0.2, 0.1)))
    _, _, metre = desktop.find()
    plank = "{shape: mesh, file: plank.stl, position: [-1, 0, 1], colour: [255, 0, 255]}"
    server.world(ann, "add", "w", plank)
    viewer.wait_for("fetching the world's new files")
    desktop.do("key", "ctrl+z")
    viewer.wait_for("there is nothing to undo")
    assert "cannot be shown" not in viewer.said
    wire.open.set()
    # From the plank's south end to the ball's north side.
    eventually(lambda: desktop.find()[2] == pytest.approx(4.5 * metre, rel=0.1))
    wire.close()


def test_a_flown_drone_does_not_avoid_and_stays_flown_through_a_reset(desktop, server, start):
    scene = """
format: 1
obstacles: [{name: wall, shape: box, size: [1, 40, 40], position: [4, 0, 5]}]
robots:
  - {name: tug, model: kinematic, size: [1, 0.5, 0.5], position: [0, 0, 5], avoid: 3}
"""
    server.create(ann := server.invite("ann", "red"), scene=scene)
    viewer = desktop.view(start, "--as", ann, "--world", "w", "--no-panels")
    observer = Raw(ann)

    def tug():
        return observer.ask(world="w", drive=dict(observe=["tug"])).driven.vehicles[0].pose

    def goes_straight_at_the_wall():
        desktop.do("keydown", "w")
        pose = eventually(lambda: (now := tug()).x > 0.6 and now)
        desktop.do("keyup", "w")
        assert (pose.y, pose.z, pose.qz) == pytest.approx((0, 5, 0), abs=0.01)

    desktop.do("key", "Return")
    viewer.wait_for("flying tug")
    goes_straight_at_the_wall()
    desktop.do("keydown", "d", "keydown", "q")
    eventually(lambda: (now := tug()).qz > 0.05 and now.z > 5.1)
    desktop.do("keyup", "d", "keyup", "q")

    server.world(ann, "pause", "w")  # so that it cannot move before the viewer knows
    server.world(ann, "reset", "w")
    viewer.wait_for("the world was reset; still flying tug")
    server.world(ann, "resume", "w")
    goes_straight_at_the_wall()


def test_a_spectator_only_looks_and_a_lost_server_is_rejoined(desktop, server, start):
    ann = server.invite("ann", "red")
    server.create(ann, scene=TANK)
    eve = server.invite("eve", "red", "spectator")
    viewer = desktop.view(start, "--as", eve, "--world", "w", *PLAN)
    x, y, metre = desktop.find()
    desktop.do("mousemove", x, y, "click", 1, "key", "Delete")
    viewer.wait_for("a spectator can only look")
    assert server.state_of("red")["revision"] == 1

    assert not desktop.shows(screen.CAUTION, 2000)
    server.running.stop(signal.SIGKILL)
    viewer.wait_for("lost the server")
    eventually(lambda: desktop.shows(screen.CAUTION, 2000))
    server.restart()
    viewer.wait_for("the server is back")

    # A mesh that the viewer has never had, 2 m long.
    write_stl("plank.stl", box((-1, -0.2, -0.1), (1, 0.2, 0.1)))
    server.world(ann, "remove", "w", "ball")
    plank = "{shape: mesh, file: plank.stl, position: [-1, 1, 1], colour: [255, 0, 255]}"
    server.world(ann, "add", "w", plank)
    wanted = pytest.approx((x - 3 * metre, y + metre, 2 * metre), abs=7)
    eventually(lambda: desktop.find() == wanted and not desktop.shows(screen.CAUTION, 2000))


def test_a_scene_alone_is_edited_and_not_left_unsaved(desktop, start):
    viewer = desktop.view(start, write("scene.yaml", TANK), *PLAN, "--save-as", "out.yaml")
    viewer.wait_for("no bridge")
    x, y, metre = desktop.find()
    desktop.drag(x, y, 0, metre)
    eventually(lambda: abs(desktop.find()[1] - y - metre) < 4)
    desktop.do("key", "Prior", "key", "Prior")
    desktop.do("keydown", "ctrl+q", "sleep", 0.9, "keyup", "ctrl+q")  # long enough to repeat
    viewer.wait_for("the edits are not saved")
    desktop.do("key", "ctrl+s")
    viewer.wait_for("saved out.yaml")
    assert obstacles("out.yaml")["ball"] == pytest.approx([2, 1, 0.8], abs=0.05)

    start("bridge", "scene.yaml", "--link", "pty:robot")
    viewer.wait_for("showing its world")
    eventually(lambda: abs(desktop.find()[1] - y) < 4)
    # A second bridge has a world of its own.
    start("bridge", "scene.yaml", "--link", "pty:other", "--protocol", "text", "--deadline", 2)
    assert fore(Cable.to_pty("other")) == 4.5


def test_the_demo_opens_a_window_that_ends_with_it(desktop, start):
    demo = start("demo", env=desktop.environment)
    demo.wait_for("opened it")
    # Only the ranges panel has these colours on the right, below the buttons.
    for colour in (screen.REAL, screen.VIRTUAL):
        eventually(lambda: painted(desktop.pixels()[40:, -180:], colour).sum() > 10)
    children = children_of(demo.pid)
    assert demo.stop() == 1 and len(children) == 3
    eventually(lambda: not any(map(is_alive, children)))


def test_a_bridge_outlives_its_window(desktop, start):
    words = ("--link", "pty:robot", "--protocol", "text", "--deadline", 2, "--view")
    running = start("bridge", write("scene.yaml", TANK), *words, env=desktop.environment)
    desktop.find()
    desktop.focus()
    desktop.do("key", "ctrl+q")
    eventually(lambda: len(children_of(running.pid)) == 1)
    assert fore(Cable.to_pty("robot")) == 4.5


def test_a_recording_is_shown_as_it_was_at_any_time(desktop, bridge, start):
    # It swims into the ball, at its last pose.
    swim(bridge, TANK, [f"{t},{-3 + t / 4},0,1,0,0,0,{8 - t / 4}" for t in range(19)])
    assert not painted(picture("run.mcap", "--at", 0), screen.ALARM_BANNER).any()
    assert painted(picture("run.mcap"), screen.ALARM_BANNER).sum() > 2000

    viewer = desktop.view(start, "run.mcap", "--at", 0)
    bar = screen.HEIGHT - 18
    desktop.drag(100, bar, 890)
    eventually(lambda: desktop.shows(screen.ALARM_BANNER, 2000))
    desktop.do("key", "Home")
    eventually(lambda: not desktop.shows(screen.ALARM_BANNER, 1))
    desktop.do("key", "b")
    viewer.wait_for("a recording cannot be edited")


def test_a_screenshot_needs_no_display_and_is_to_scale():
    scene = write("scene.yaml", TANK)
    pixels = picture(scene, *PLAN)
    x, y, metre = box_round(magenta(pixels))
    red, green, blue = pixels.transpose(2, 0, 1)
    water = (blue > 100) & (blue > red + 40) & (green > red + 20)
    water[:40] = False
    middle, level, length = box_round(water)
    assert length / metre == pytest.approx(10, rel=0.04)
    assert (x - middle, y) == pytest.approx((length / 5, level), abs=3)
    # What is virtual is striped, even in grey.
    grey = pixels[y + 8, x - metre // 4 : x + metre // 4].sum(axis=1)
    assert (np.abs(np.diff(grey)) > 25).sum() >= 4
    wire = picture(scene, *PLAN, "--wireframe")
    assert 0 < magenta(wire).sum() < 0.98 * magenta(pixels).sum()


def test_the_sonar_picture_has_the_real_echo_and_the_ghosts(desktop, tap, start):
    _, device, client = tap("ping360", devices.wall(1.2), "name: s, type: ping360")
    desktop.view(start, "scene.yaml")
    # A ping covers 1.96 m. The wall is ahead, at 200 gradians, and
    # something real lies astern from 0.98 m.
    astern = bytes(600) + bytes([255] * 60) + bytes(540)

    def blobs():
        for angle in (0, 4, 8, 200, 204, 208):
            device.send(devices.sweep(angle, astern if angle < 100 else bytes(1200)))
            devices.next_ping(client)
        # Its panel is the only one at the left.
        red, _, blue = desktop.pixels()[75:325, 30:290].transpose(2, 0, 1)
        found = box_round(red > blue + 40), box_round((blue > 200) & (red < 130))
        return all(found) and found

    ghost, real = eventually(blobs)
    assert real[1] - ghost[1] == pytest.approx(125 * (1.2 + 1.03) / 1.96, abs=8)


@pytest.mark.parametrize(
    "environment, said",
    [
        ({}, "there is no display"),
        ({"DISPLAY": ":65000"}, "there is no display at :65000"),
        ({"MESA_GL_VERSION_OVERRIDE": "2.1"}, "needs OpenGL 3.3"),
    ],
)
def test_what_is_missing_is_told_in_one_line(environment, said):
    shot = ("--screenshot", "a.png") if "OpenGL" in said else ()
    result = run("view", "demo", *shot, status=2, env=screen.without_display(**environment))
    assert said in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    "words, said",
    [
        ((), "name a scene file"),
        (("demo", "--camera", "plna"), "did you mean 'plan'"),
        (("demo", "--size", "1280"), "160x120"),
        (("demo", "--size", "8193x600"), "8192x8192"),
        (("demo", "--at", "3"), "for a recording"),
        (("absent.yaml",), "absent.yaml"),
    ],
)
def test_bad_usage_is_named(words, said):
    assert said in run("view", *words, status=2).stderr


def test_the_main_program_needs_no_graphics_library():
    assert b"libSDL2" not in PROGRAM.read_bytes() and b"libGL" not in PROGRAM.read_bytes()
