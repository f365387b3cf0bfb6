"""make install, the Debian package and the Python package, used from outside the checkout."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from capped import SANITIZED
from harness import BUILD, ROOT, write

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitized build is not for installing")

PROBE = """
#include <ghostpool.h>
#include <stdio.h>
int main(void) { return puts(GPOOL_VERSION) < 0 || !gpool_version(); }
"""
JOIN = """
import ghostpool
with ghostpool.open_scene("demo") as world:
    print(ghostpool.__file__, ghostpool.__version__)
"""


def output(*command, status=0, **settings):
    """As in a new shell, with none of the checkout's settings."""
    environment = {"PATH": "/usr/bin:/bin", "HOME": os.getcwd(), **settings}
    options = {"capture_output": True, "text": True, "timeout": 300, "umask": 0o077}
    result = subprocess.run(list(map(str, command)), env=environment, **options)
    assert result.returncode == status, result.stderr
    return result.stdout if status == 0 else result.stderr


def make(*words, **options):
    """Never builds again what other tests are running."""
    built = [word for goal in ("all", "library", "python") for word in ("-o", goal)]
    build = f"BUILD={os.path.relpath(BUILD, ROOT)}"
    names = "CC", "CPPFLAGS", "CFLAGS", "LDFLAGS", "EMBREE", "VIEWER", "VIDEO"
    settings = {name: os.environ[name] for name in names if name in os.environ}
    return output("make", "-C", ROOT, build, *built, *words, **options, **settings)


def files_under(folder):
    return [path for path in Path(folder).rglob("*") if path.is_symlink() or path.is_file()]


def version():
    return re.search(r'GPOOL_VERSION "(.*)"', (ROOT / "include/ghostpool.h").read_text())[1]


def test_a_staged_install_works_where_it_is_put_and_uninstalls(tmp_path):
    prefix = tmp_path / "my tools"
    make("install", f"PREFIX={prefix}", f"DESTDIR={tmp_path}/stage")
    assert not prefix.exists()
    Path(f"stage{prefix}").rename(prefix)
    assert not files_under("stage")
    assert all(path.stat().st_mode & 0o044 == 0o044 for path in prefix.rglob("*"))

    program = prefix / "bin/ghostpool"
    assert "PASS" in output(program, "demo", "--headless", "--fast")
    output(program, "run", "fleet", "--duration", "1", "--fast", "--trace", "trace.csv")
    assert "remus100" in (prefix / "share/ghostpool/scenes/fleet.yaml").read_text()
    if (BUILD / "ghostpool-view").exists():
        output(program, "view", "demo", "--screenshot", "demo.png", "--size", "320x240")
        assert Path("demo.png").read_bytes().startswith(b"\x89PNG")
    assert "bridge" in output("man", "ghostpool", PATH=f"{prefix}/bin:/usr/bin")
    assert (
        f"={program} serve" in (prefix / "lib/systemd/system/ghostpool-server.service").read_text()
    )

    found = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
    assert output("pkg-config", "--modversion", "ghostpool", **found).strip() == version()
    flags = shlex.split(output("pkg-config", "--cflags", "--libs", "ghostpool", **found))
    output("cc", write("probe.c", PROBE), *flags, "-o", "probe")
    assert "[libghostpool.so.0]" in output("readelf", "-d", "probe")
    assert output("./probe", LD_LIBRARY_PATH=prefix / "lib").strip() == version()

    write(prefix / "lib/theirs.so", "")
    make("uninstall", f"PREFIX={prefix}")
    assert files_under(prefix) == [prefix / "lib/theirs.so"]


def test_a_prefix_that_is_not_absolute_is_refused():
    assert "starts with /" in make("install", "PREFIX=~/.local", status=2)


def test_without_its_neighbours_the_program_says_what_is_missing():
    shutil.copy(BUILD / "ghostpool", ".")
    assert "ghostpool-view" in output("./ghostpool", "view", "demo", status=2)
    assert "PASS" in output("./ghostpool", "demo", "--fast", DISPLAY=":0")


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="no dpkg-dev")
@pytest.mark.skipif("rpath" in os.environ.get("LDFLAGS", ""), reason="not Debian's libraries")
def test_the_debian_package(tmp_path):
    make("deb", f"DEB_OUT={tmp_path}")
    (package,) = Path().glob(f"ghostpool_{version()}_*.deb")
    depends = output("dpkg-deb", "--field", package, "Depends")
    assert "libembree" in depends and "libzmq5" in depends
    assert not re.search("sdl|gstreamer|-dev", depends)
    assert "libnetcdf" in output("dpkg-deb", "--field", package, "Recommends")
    output("apt-get", "install", "--simulate", f"./{package}")

    output("dpkg-deb", "--extract", package, "root")
    program = Path("root/usr/bin/ghostpool").absolute()
    assert "PASS" in output(program, "demo", "--headless", "--fast")
    place = {"PYTHONPATH": "root/usr/lib/python3/dist-packages", "PATH": program.parent}
    assert str(tmp_path) in output(sys.executable, "-c", JOIN, **place)


def test_pip_installs_the_python_client_from_a_fresh_checkout(tmp_path):
    made = shutil.ignore_patterns("*_pb2.*", "__pycache__", "build", "*.egg-info")
    for folder in "tools/python", "tools/make", "proto", "include":
        shutil.copytree(ROOT / folder, f"checkout/{folder}", ignore=made)
    shutil.copy(ROOT / "Makefile", "checkout")
    offline = "--no-index", "--no-build-isolation", "--no-compile"
    output(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "env")
    output("env/bin/python", "-m", "pip", "install", *offline, "./checkout/tools/python")
    shutil.rmtree("checkout")

    path, said = output("env/bin/python", "-c", JOIN, PATH=BUILD).split()
    assert Path(path).is_relative_to(tmp_path / "env") and said == version()
    assert Path(path).with_name("py.typed").exists()
