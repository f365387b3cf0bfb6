"""Today's interfaces as sets of one-line facts, for test_compatibility.py. A change that could
break a user makes a fact untrue, and an addition only adds facts."""

import dataclasses
import enum
import importlib
import inspect
import re
import subprocess

import ghostpool
from commands import commands, options_of
from harness import BUILD, ROOT, run


def symbols():
    command = ["nm", "-D", "--defined-only", BUILD / "libghostpool.so"]
    listed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return set(re.findall(r" T (gpool_\S+)", listed))


def _parts(text, separator):
    return [part.strip() for part in text.split(separator) if part.strip()]


def declarations(folder):
    """Of the C headers in a folder. A field or a constant is known by its place."""
    text = "".join(path.read_text() for path in sorted(folder.rglob("*.h")))
    text = re.sub(r"//.*|\\\n", " ", text)
    facts = set()
    for name, value in re.findall(r"^#define (GPOOL_\w+) +(.+)", text, re.MULTILINE):
        values = [] if "VERSION" in name else _parts(re.sub("[{}]", "", value), ",")
        facts |= {f"macro {name}", *(f"macro {name} {i} {v}" for i, v in enumerate(values))}
    text = " ".join(re.sub(r"^#.*", "", text, flags=re.MULTILINE).split())
    for kind, body, name in re.findall(r"(struct|enum) {(.*?)} ?(\w*);", text):
        parts = enumerate(_parts(body, ";" if kind == "struct" else ","))
        facts |= {f"{kind} {name} {i} {part}" for i, part in parts}
    for result, name, parameters in re.findall(r"([\w *]+?)\b(gpool_\w+)\((.*?)\);", text):
        facts.add(f"function {name} {result.strip()} ({parameters})")
    return facts


def _enum_facts(enums):
    return {f"{each.full_name} {v.name} = {v.number}" for each in enums for v in each.values}


def _message_facts(message):
    facts = {message.full_name} | _enum_facts(message.enum_types)
    for field in message.fields:
        named = field.message_type or field.enum_type
        kind = named.full_name if named else f"type {field.type}"
        label = "repeated " * (field.label == field.LABEL_REPEATED)
        within = f" in {field.containing_oneof.name}" if field.containing_oneof else ""
        facts.add(f"{field.full_name} = {field.number}, {label}{kind}{within}")
    return facts.union(*map(_message_facts, message.nested_types))


def messages():
    """From the descriptors of proto/, in which a type's number is protobuf's."""
    facts = set()
    for path in (ROOT / "proto").glob("*.proto"):
        file = importlib.import_module(f"ghostpool.{path.stem}_pb2").DESCRIPTOR
        facts |= _enum_facts(file.enum_types_by_name.values())
        facts = facts.union(*map(_message_facts, file.message_types_by_name.values()))
    return facts


def command_line():
    """With `lend`, by which a client library of any release starts a world."""
    facts = set()
    for name, options in {**commands(), "lend": options_of("lend")}.items():
        facts.add(name)
        for option, value in options.items():
            choices = value.split("|") if value.islower() else ["VALUE" if value else ""]
            facts |= {f"{name} {option} {choice}".strip() for choice in choices}
    return facts | {
        f"{kind} {n}" for kind in ("scenes", "vehicles") for n in run(kind).stdout.split()
    }


def _function_facts(name, function):
    parameters = inspect.signature(function).parameters.values()
    needed = [p.name for p in parameters if p.default is p.empty and "VAR" not in p.kind.name]
    facts = {f"{name} needs ({', '.join(needed)})"}
    for place, p in enumerate(parameters):
        default = "" if p.default is p.empty or callable(p.default) else f"={p.default!r}"
        facts.add(f"{name} {'*' if p.kind >= p.VAR_POSITIONAL else place} {p.name}{default}")
    return facts


def _class_facts(name, kind):
    facts = {f"{name} is {base.__name__}" for base in kind.__mro__ if issubclass(base, Exception)}
    if issubclass(kind, enum.Enum):
        return {f"{name}.{member.name} = {member.value}" for member in kind}
    if dataclasses.is_dataclass(kind):
        facts |= {f"{name} {i} {field.name}" for i, field in enumerate(dataclasses.fields(kind))}
    for member, value in vars(kind).items():
        value = getattr(value, "__func__", value)
        if not member.startswith("_") or (kind, member) == (ghostpool.Env, "__init__"):
            label = f"{name}.{member}"
            facts |= _function_facts(label, value) if inspect.isfunction(value) else {label}
    return facts


def python():
    facts = set(ghostpool.__all__)
    for name in ghostpool.__all__:
        value = getattr(ghostpool, name)
        if inspect.isfunction(value):
            facts |= _function_facts(name, value)
        elif inspect.isclass(value):
            facts |= _class_facts(name, value)
    return facts


def shape(path, value):
    """Of JSON. What is null today may be anything, and the causes of drops are not promised."""
    if isinstance(value, dict) and not path.endswith("drops"):
        return set().union(*(shape(f"{path}.{key}", each) for key, each in value.items()))
    if isinstance(value, list):
        return {f"{path}[]"}.union(*(shape(f"{path}[]", each) for each in value))
    kind = {str: "text", bool: "bool", int: "number", float: "number"}.get(type(value))
    return {path, f"{path} {kind}"} if kind else {path}


def metrics(text):
    samples = re.findall(r"^(\w+)(?:{(.*)})? ", text, re.MULTILINE)
    labelled = {(name, " ".join(re.findall(r'(\w+)="', labels))) for name, labels in samples}
    return {f"/metrics {name} {labels}".strip() for name, labels in labelled}
