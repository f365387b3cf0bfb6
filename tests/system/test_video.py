"""The video tap, with gst-launch-1.0 at both ends."""

import json
import os
import signal
import socket
import struct
import subprocess
import threading
from pathlib import Path

import cv2
import devices
import numpy as np
import pytest
from cameras import FOCAL, HEIGHT, WIDTH, centre_of, is_red, plate, scene
from harness import (
    BUILD,
    PATIENCE,
    PROGRAM,
    Cable,
    children_of,
    eventually,
    free_port,
    needs,
    run,
    write,
)
from universe import Raw

BLUE = "videotestsrc pattern=solid-color foreground-color=0xff286e96"
ENCODE = "x264enc tune=zerolatency speed-preset=ultrafast key-int-max=5"
DECODE = (
    "avdec_h264 max-threads=1 ! videoconvert ! videoscale add-borders=false "
    f"! video/x-raw,format=BGR,width={WIDTH},height={HEIGHT} ! fdsink sync=false"
)
AHEAD = scene(plate(1))
devices.CRC_EXTRA[251] = 170  # NAMED_VALUE_FLOAT


class Video:
    """A camera that sends to the tap, and a player that keeps the newest frame that comes out."""

    def __init__(self):
        needs("VIDEO")
        self.inwards, self.outwards = free_port(socket.SOCK_DGRAM), free_port(socket.SOCK_DGRAM)
        self.camera, self.frame, self.count = None, None, 0
        self.player = self.launch(
            f"udpsrc address=127.0.0.1 port={self.outwards} "
            "caps=application/x-rtp,media=video,encoding-name=H264,clock-rate=90000 ! rtph264depay "
            f"! {DECODE}"
        )
        threading.Thread(target=self.watch, daemon=True).start()

    def launch(self, pipeline):
        return subprocess.Popen(["gst-launch-1.0", "-q", *pipeline.split()], stdout=subprocess.PIPE)

    def watch(self):
        while len(data := self.player.stdout.read(WIDTH * HEIGHT * 3)) == WIDTH * HEIGHT * 3:
            self.frame = np.frombuffer(data, "u1").reshape(HEIGHT, WIDTH, 3)
            self.count += 1

    def send(self, width=WIDTH, height=HEIGHT, more=""):
        self.end(self.camera)
        self.camera = self.launch(
            f"{BLUE} is-live=true ! video/x-raw,format=I420,width={width},height={height},"
            f"framerate=20/1 ! {ENCODE} ! rtph264pay config-interval=-1 {more} "
            f"! udpsink host=127.0.0.1 port={self.inwards}"
        )

    def end(self, process):
        if process:
            process.kill()
            process.wait()

    def rig(self, keys="deadline: 5", device=None, **options):
        device = f'device: "udpin:127.0.0.1:{self.inwards}",' if device is None else device
        links = f'{device} client: "udpout:127.0.0.1:{self.outwards}"'
        return devices.rig(f"sensor: cam, protocol: video, {links}, {keys}", **options)

    def wait_until(self, condition):
        """For a frame that comes after now."""
        before = self.count
        eventually(lambda: self.count > before and condition(self.frame))

    def wait_for_plate(self, x=79.5, y=59.5):
        def is_there(frame):
            red = is_red(frame)
            is_whole = (frame[~red][:, 0] > 80).mean() > 0.98
            return (
                is_whole and 900 < red.sum() < 1400 and np.abs(centre_of(red) - [x, y]).max() < 1.5
            )

        self.wait_until(is_there)

    def wait_for_real(self):
        self.wait_until(lambda frame: np.abs(frame - np.array([0x96, 0x6E, 0x28])).max() < 20)


@pytest.fixture
def video():
    ends = Video()
    yield ends
    ends.end(ends.camera)
    ends.end(ends.player)


def child_named(bridge, word):
    children = children_of(bridge.pid)
    return next(
        c for c in children if word in Path(f"/proc/{c}/cmdline").read_text().split("/")[-1]
    )


def test_the_obstacle_comes_out_through_restarts_and_the_key_turns_it_off(rigged, video):
    video.send()
    bridge = rigged(AHEAD, video.rig("deadline: 5, record: dive.ts, labels: set, label_rate: 5"))
    video.wait_for_plate()
    bridge.process.send_signal(signal.SIGUSR1)
    video.wait_for_real()

    video.send(320, 240)
    bridge.wait_for("cam: the video is now 320x240")
    bridge.wait_for("cam: the stream has started again")
    bridge.process.send_signal(signal.SIGUSR1)
    video.wait_for_plate()

    os.kill(child_named(bridge, "ghostpool-video"), signal.SIGKILL)
    bridge.wait_for("cam: the video is 320x240")
    video.wait_for_plate()
    assert bridge.stop() == 0 and " fused, " in bridge.said and " fusion off" in bridge.said

    labels = [json.loads(path.read_text()) for path in sorted(Path("set").glob("*.json"))]
    assert labels[0]["objects"][0]["bbox"] == [64, 44, 32, 32]
    assert labels[-1]["objects"][0]["bbox"] == [128, 88, 64, 64]
    assert is_red(cv2.imread("set/" + labels[-1]["image"])[120, 160])
    reader = video.launch(f"filesrc location=dive.ts ! tsdemux ! h264parse ! {DECODE}")
    recorded = np.frombuffer(reader.communicate()[0], "u1").reshape(-1, HEIGHT, WIDTH, 3)
    assert is_red(recorded[-1, 60, 80]) and not is_red(recorded[:, 60, 80]).all()


def test_real_frames_go_on_while_the_world_or_the_bridge_is_stuck(rigged, video):
    video.send()
    bridge = rigged(AHEAD, video.rig("deadline: 0.3"))
    for stuck in child_named(bridge, "host"), bridge.pid:
        video.wait_for_plate()
        os.kill(stuck, signal.SIGSTOP)
        video.wait_for_real()
        os.kill(stuck, signal.SIGCONT)
    video.wait_for_plate()


def test_a_frame_has_the_pose_at_its_exposure_and_the_servos_tilt(rigged, video):
    autopilot = devices.Udp(bridge_listens=True)
    pose = f"{{protocol: mavlink, link: {autopilot.link}}}"
    video.send()
    late = scene(plate(1), camera="fov: 90, latency: 1")
    rigged(late, video.rig("deadline: 5, servo: [-40, 40]", pose=pose))
    state, done = {"east": 0, "servo": 0.5}, threading.Event()

    def fly():
        began = os.times().elapsed
        while not done.wait(0.02):
            stamp = int((os.times().elapsed - began) * 1000)
            for kind, payload in [
                (0, struct.pack("<IBBBBB", 0, 12, 3, 0, 4, 3)),
                (30, struct.pack("<I6f", stamp, *[0] * 6)),
                (32, struct.pack("<I6f", stamp, 0, state["east"], 1, 0, 0, 0)),
                (251, struct.pack("<If10s", stamp, state["servo"], b"CamTilt")),
            ]:
                autopilot.send(devices.mavlink(kind, payload, sender=(1, 1)))

    threading.Thread(target=fly, daemon=True).start()
    try:
        video.wait_for_plate()
        state["east"], moved = 0.2, os.times().elapsed
        video.wait_for_plate(x=79.5 - 0.2 * FOCAL)
        assert os.times().elapsed - moved > 0.8, "the frames before were exposed before the move"
        state["servo"] = 0.625
        video.wait_for_plate(x=79.5 - 0.2 * FOCAL, y=59.5 + FOCAL * np.tan(np.radians(10)))
    finally:
        done.set()


def test_broken_frames_and_another_shape_are_named_and_video_goes_on(rigged, video):
    lens = f"width: {WIDTH}, height: {HEIGHT}, intrinsics: [80, 80, 79.5, 59.5]"
    video.send(320, 180, "mtu=100 ! identity drop-probability=0.05")
    bridge = rigged(scene(plate(1), camera=lens), video.rig())
    bridge.wait_for("is 320x180, but camera 'cam' is calibrated for 160x120")
    bridge.wait_for("a frame is broken")
    video.wait_for_real()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as stray:
        stray.sendto(b"not video", ("127.0.0.1", video.inwards))
    video.send()
    video.wait_for_plate()
    assert bridge.stop() == 0 and " refused, " in bridge.said and " broken" in bridge.said


def test_a_file_goes_in_through_a_server_that_may_not_ask_for_open(start, server, video):
    caps = f"video/x-raw,format=I420,width={WIDTH},height={HEIGHT},framerate=20/1"
    making = (
        f"{BLUE} num-buffers={20 * PATIENCE} ! {caps} ! {ENCODE} ! mp4mux ! filesink location=a.mp4"
    )
    assert video.launch(making).wait() == 0
    os.rename("a.mp4", "my ! clip.mp4")
    beyond = plate(6, 3, 3)
    pool, robot = "pool: {size: [4, 4, 2]}", "position: [0, 0, 1], fusion: open"
    server.create(server.admin, scene=scene(plate(1), beyond, more=pool, robot=robot))
    rig = write("rig.yaml", video.rig(device='device: "file:my ! clip.mp4",'))
    start("bridge", "--as", server.admin, "--world", "w", "--rig", rig)
    video.wait_for_plate()
    assert np.ptp(video.frame[:, 110:].reshape(-1, 3), axis=0).max() < 10
    watcher, peek = Raw(server.admin), dict(world="w", peek=dict(sensor="cam"))
    eventually(lambda: len(watcher.ask(**peek).pictures.thumbnails) == 3)


def test_with_no_device_the_bridge_plays_the_camera(rigged, video):
    rigged(AHEAD, video.rig(device=""))
    video.wait_for_plate()


def test_a_tap_that_cannot_start_is_named_and_ranges_go_on(rigged, video):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as rival:
        rival.bind(("127.0.0.1", video.inwards))
        ranging = AHEAD.replace("sensors: [", "sensors: [{name: fore}, ")
        bridge = rigged(ranging, video.rig(more='link: "pty:robot"\nprotocol: text'))
        assert Cable.to_pty("robot").ask("1,0,0,1,0,0,0,5") == "1.000,1.000,v"
        bridge.wait_for(f"cannot take video from udpin:127.0.0.1:{video.inwards}")
        assert "NO VIDEO" in bridge.said and bridge.stop() == 0
    bridge = rigged(AHEAD, video.rig(device='device: "v4l2:/dev/video-none",'))
    assert "/dev/video-none" in bridge.said and "NO VIDEO" in bridge.said


def test_wrong_entries_are_named_and_the_main_program_links_no_gstreamer():
    def refused(tap):
        files = write("s.yaml", AHEAD), "--rig", write("r.yaml", devices.rig(tap))
        return run("bridge", *files, status=2).stderr

    tap = "protocol: video, sensor: cam"
    assert "r.yaml:7:" in refused(tap) and "'client'" in refused(tap)
    assert "udpin:HOST:PORT, v4l2:PATH" in refused(f"{tap}, record: a.ts, device: 'rtsp://x'")
    assert "end its name with .ts" in refused(f"{tap}, record: a.mp4")
    assert "did you mean 'cam'" in refused("protocol: video, sensor: can, labels: x")
    assert "give 'protocol: video'" in refused("protocol: h264, sensor: cam")
    needs("VIDEO")
    for program, links in (PROGRAM, False), (BUILD / "ghostpool-video", True):
        assert (b"libgstreamer" in subprocess.check_output(["ldd", program])) == links
