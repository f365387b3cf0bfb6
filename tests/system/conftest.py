import devices
import pytest
from desktop import Desktop
from harness import BALL_SCENE, Cable, Running, needs, write
from universe import Server


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def start():
    """Starts commands, and ends them after the test."""
    started = []

    def start_one(*words, ready=True, **options):
        running = Running(*words, **options)
        started.append(running)
        if ready:
            running.wait_for("\nready")
        return running

    yield start_one
    for running in reversed(started):
        running.stop()
        print(running.said)
    for running in started:
        assert "Sanitizer" not in running.said and "runtime error" not in running.said


@pytest.fixture
def bridge(start):
    """Starts a bridge on a pty. Its deadline is long, so that a busy machine changes nothing."""

    def start_bridge(scene=BALL_SCENE, *words, protocol="text", deadline=2):
        words = ("--link", "pty:robot", "--protocol", protocol, "--deadline", deadline, *words)
        return start("bridge", write("scene.yaml", scene), *words), Cable.to_pty("robot")

    return start_bridge


@pytest.fixture
def server(start):
    return Server(start)


@pytest.fixture
def ada(server):
    return server.invite("ada", "blue")


@pytest.fixture
def viewer_is_built():
    needs("VIEWER")


@pytest.fixture
def desktop():
    """Name it before `start`, so that it outlasts the programs on it."""
    opened = Desktop()
    yield opened
    opened.close()


@pytest.fixture
def rigged(start):
    def start_rigged(scene, rig, *words, **options):
        files = write("scene.yaml", scene), "--rig", write("rig.yaml", rig)
        return start("bridge", *files, *words, **options)

    return start_rigged


@pytest.fixture
def tap(rigged):
    """Starts a bridge with one tap between two ptys, and gives it, the device and the client."""

    def start_tap(protocol, things, sensor="name: s", keys="", robot="", played=False, **rig):
        device = None if played else Cable.as_device("device")
        keys = keys if played else f'device: "serial:device:9600", {keys}'
        line = f'sensor: s, protocol: {protocol}, client: "pty:client", {keys}'
        running = rigged(devices.scene(things, sensor, robot=robot), devices.rig(line, **rig))
        client = Cable.to_pty("client")
        running.wait_for("opened it")
        return running, device, client

    return start_tap
