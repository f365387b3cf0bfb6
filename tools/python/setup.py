"""Writes the protobuf modules before the package is built. pyproject.toml has the rest."""

import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import setup

CHECKOUT = Path(__file__).resolve().parent.parent.parent

if shutil.which("protoc") and shutil.which("make") and (CHECKOUT / "proto").exists():
    subprocess.run(["make", "-s", "-C", CHECKOUT, "python"], check=True)
elif not Path("ghostpool/ghostpool_pb2.py").exists():
    sys.exit("building ghostpool needs make and protoc; on Debian, install protobuf-compiler too")
setup()
