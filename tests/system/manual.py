"""Reads the manual's pages: their fenced blocks, code spans, links and headings."""

import re
from collections import namedtuple

from harness import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])

# Between the fenced blocks lies "prose".
Part = namedtuple("Part", "kind text")


def name_of(page):
    return str(page.relative_to(ROOT))


def parts_of(page):
    pieces = re.split(r"^```(\w*)\n(.*?)^```\n", page.read_text(), flags=re.M | re.S)
    for prose, kind, text in zip(pieces[::3], pieces[1::3], pieces[2::3]):
        yield from (Part("prose", prose), Part(kind, text))
    yield Part("prose", pieces[-1])


def blocks_of(page, kind):
    return [part.text for part in parts_of(page) if part.kind == kind]


def prose_of(page):
    return "\n".join(blocks_of(page, "prose"))


def commands_in(block):
    lines = re.sub(r"\\\n", " ", block).splitlines()
    return [command for line in lines if (command := re.sub(r"(^|\s)#.*", "", line).strip())]


def code_of(page):
    """Each code span and each line of shell."""
    spans = [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose_of(page))]
    return spans + [line for block in blocks_of(page, "sh") for line in commands_in(block)]


def links_of(page):
    return re.findall(r"\]\(([^)\s]+)\)", prose_of(page))


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def file_named_by(block):
    """A block that starts with `# NAME.yaml` is a file for the reader to save."""
    named = re.match(r"# (\S+\.yaml)\n", block)
    return named and named[1]
