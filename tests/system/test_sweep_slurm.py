"""`ghostpool sweep --slurm` on a real Slurm of one node, with its own key, ports and files."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import PATIENCE, eventually, free_port, run, write
from sweeps import CROWD, EVIL, LONG, PASSING, column, quoted, stored

pytestmark = pytest.mark.root

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
MaxArraySize=4
NodeName=localhost CPUs=8
PartitionName=main Nodes=localhost Default=YES State=UP
"""
GRUDGING_SBATCH = """#!/bin/sh
printf . >>calls
case $(cat calls) in
.) echo "Batch job submission failed: Resource temporarily unavailable" >&2; exit 1 ;;
...) echo "QOSMaxSubmitJobPerUserLimit" >&2; exit 1 ;;
esac
exec {real} "$@"
"""
# Slurm listens at the address of the host's name, so its daemons get a name of their own.
AS_LOCALHOST = "unshare", "--uts", "sh", "-c", 'hostname localhost && exec "$@"', "sh"
SEARCH = os.environ["PATH"] + ":/usr/sbin"


def slurm(*words):
    return subprocess.run(words, capture_output=True, text=True, timeout=3 * PATIENCE).stdout


def queue():
    return slurm("squeue", "--noheader", "--array", "--format=%i %t").splitlines()


def listening(ports):
    """The addresses at which these ports are open, as the kernel writes them."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    places = [row[1].split(":") for row in rows if row[3] == "0A"]
    return [address for address, port in places if int(port, 16) in ports]


@pytest.fixture
def cluster(monkeypatch):
    folder = Path(tempfile.mkdtemp(prefix="slurm"))  # short enough for a socket's path
    folder.chmod(0o755)
    ports = free_port(), free_port()
    settings = CONFIGURATION.format(folder=folder, ports=ports)
    monkeypatch.setenv("SLURM_CONF", write(folder / "slurm.conf", settings))
    (folder / "munge.key").write_bytes(os.urandom(128))
    (folder / "munge.key").chmod(0o600)
    daemons = []

    def start_daemon(name, *words):
        program = shutil.which(name, path=SEARCH)
        assert program, f"there is no {name}; run tools/bootstrap test-root"
        daemons.append(subprocess.Popen([*AS_LOCALHOST, program, *words], stdin=subprocess.DEVNULL))

    try:
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed", "log")]
        start_daemon("munged", "--foreground", f"--socket={folder}/munge.socket", *files)
        eventually((folder / "munge.socket").exists)
        start_daemon("slurmctld", "-D")
        start_daemon("slurmd", "-D")
        eventually(lambda: len(listening(ports)) == 2, 3 * PATIENCE)
        assert set(listening(ports)) == {"0100007F"}
        eventually(lambda: slurm("sinfo", "--noheader", "--format=%t") == "idle\n", 3 * PATIENCE)
        yield
        slurm("scancel", "--partition=main")
        eventually(lambda: not queue())
    finally:
        for daemon in reversed(daemons):
            daemon.terminate()
            daemon.wait(PATIENCE)
        shutil.rmtree(folder)


def test_it_gives_the_local_table_in_arrays_that_slurm_allows(cluster):
    assert slurm("sbatch", "--parsable", "--array=0-4", "--wrap=true") == ""
    home = Path(EVIL + " folder")
    home.mkdir()
    write(home / "a scene.yaml", PASSING + "currents: [{type: gauss_markov, sigma: 0.2, time: 4}]")
    words = "sweep", "a scene.yaml", f"robots.0.name={quoted(EVIL)}", "robots.0.model=bluerov2"
    words += "robots.0.speed=0.2,fast,1", "--seeds", 6, "--duration", 20
    run(*words, "--out", "local", status=3, cwd=home)
    options = "--slurm", "--sbatch", "--partition=main --time=5"
    said = run(*words, *options, "--out", "%j", status=3, cwd=home).stderr
    sizes = [line.split(": ")[1] for line in said.splitlines() if line.startswith("submitted")]
    assert sizes == ["4 tasks"] * 4 + ["2 tasks"]
    assert column("verdict", home / "%j") == ["fail"] * 6 + ["error"] * 6 + ["pass"] * 6
    assert len(set(column("least_clearance", home / "%j"))) == 13
    for name in "results.csv", "results.html":
        assert (home / "%j" / name).read_bytes() == (home / "local" / name).read_bytes()
    assert not list(Path().rglob("hit")) and os.listdir(home / "%j/slurm") == ["task.sh"]

    said = run(*words, "--slurm", "--sbatch", "--partition=none", status=3, cwd=home).stderr
    assert "sbatch failed" in said and "partition" in said


def test_it_outlives_a_kill_a_lost_task_and_a_hung_run(cluster, start):
    words = "sweep", write("scene.yaml", CROWD), *LONG, "--slurm"
    counts = "robots.crowd.count=1,5000,2"

    def only_the_crowd_is_left():
        return len(stored()) == 2 and len(queue()) == 1 and queue()[0].endswith("_1 R")

    first = start(*words, counts)
    eventually(only_the_crowd_is_left, 3 * PATIENCE)
    first.stop(signal.SIGKILL)
    before, left = stored(), queue()
    second = start(*words, counts)
    second.wait_for("waiting for the jobs")
    assert queue() == left and "submitted" not in second.said
    assert second.stop(signal.SIGINT) == 3
    eventually(lambda: not queue())

    third = start(*words, counts)
    third.wait_for(": 1 task")
    slurm("scancel", queue()[0].split()[0])
    assert third.wait() == 3 and column("verdict") == ["pass", "error", "pass"]
    assert before.items() < stored().items()

    run(*words, counts, "--timeout", 0.2, "--jobs", 1, status=3)
    assert "after 0.2 s" in column("note")[1]


def test_an_array_that_is_refused_for_now_is_submitted_later(cluster):
    Path("bin").mkdir()
    write("bin/sbatch", GRUDGING_SBATCH.format(real=shutil.which("sbatch")))
    Path("bin/sbatch").chmod(0o755)
    path = {**os.environ, "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}
    words = write("scene.yaml", PASSING), "--duration", 20, "--seeds", 5, "--slurm"
    run("sweep", *words, env=path)
    assert column("verdict") == ["pass"] * 5 and Path("calls").read_text() == "...."
