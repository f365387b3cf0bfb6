"""The program's commands and options, as its help lists them."""

import functools
import re

from harness import run


def options_of(command):
    """Each option's name, and what its value is called or "" for a switch."""
    text = run(*command.split(), "--help").stdout
    return dict(re.findall(r"^  (--[\w-]+) ?(\S*)  ", text, re.MULTILINE))


@functools.cache
def commands():
    names = re.findall(r"^  (\S+(?: \S+)?)  ", run("--help").stdout, re.MULTILINE)
    return {name: options_of(name) for name in names}
