import pytest
from harness import BALL_SCENE, Cable, Running, write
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
