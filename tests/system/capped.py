"""Runs the program with little memory and processor time, as a refusal should need."""

import re
import resource

from harness import PROGRAM, run

# A sanitizer reserves terabytes of address space, and is several times slower.
SANITIZED = PROGRAM.exists() and re.search(b"__[at]san_init", PROGRAM.read_bytes()) is not None


def caps(megabytes=512, seconds=5):
    """A preexec_fn. The time is the processor's, so a busy machine does not fail a test."""

    def apply():
        allowed = seconds * (10 if SANITIZED else 1)
        resource.setrlimit(resource.RLIMIT_CPU, (allowed, allowed))
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))

    return apply


def capped(*words, status=2, megabytes=512, seconds=5, **options):
    result = run(*words, status=status, preexec_fn=caps(megabytes, seconds), **options)
    assert "out of memory" not in result.stderr
    return result
