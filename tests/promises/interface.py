"""What a program can rely on, as plain data. Run as a script, it prints that of `verify`."""

import argparse
import dataclasses
import inspect
import json
from enum import Enum
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import get_args, get_type_hints

import yaml

import verify
from verify import pytest_plugin
from verify.cli import values
from verify.cli.exits import Exit
from verify.cli.main import COMMANDS
from verify.counterexample import reference


def _argument(action):
    is_cores = action.dest == "jobs" and action.default == values.cores()
    return {
        "action": type(action).__name__,
        "nargs": action.nargs,
        "choices": action.choices and sorted(action.choices),
        "default": "all cores" if is_cores else str(action.default),
        "required": action.required,
    }


def _arguments(parser):
    """Flags by name, and the others by position."""
    flags = {flag: each for each in parser._actions for flag in each.option_strings}
    others = [each for each in parser._actions if not each.option_strings]
    return {str(key): _argument(each) for key, each in [*enumerate(others), *flags.items()]}


def _command(name):
    parser = argparse.ArgumentParser(add_help=False)
    import_module(f"verify.cli.{name}").add_arguments(parser)
    return _arguments(parser)


def _plugin():
    parser = argparse.ArgumentParser(add_help=False)
    group = SimpleNamespace(addoption=parser.add_argument)
    pytest_plugin.pytest_addoption(SimpleNamespace(getgroup=lambda *_: group))
    return _arguments(parser)


def _action():
    action = yaml.safe_load((Path(verify.__file__).parent.parent / "action.yml").read_text())
    return {
        name: {"default": each.get("default"), "required": each.get("required", False)}
        for name, each in action["inputs"].items()
    }


def _parameters(function):
    return {
        name: {
            "position": None if each.kind is each.KEYWORD_ONLY else position,
            "default": None if each.default is each.empty else repr(each.default),
            "required": each.default is each.empty,
        }
        for position, (name, each) in enumerate(inspect.signature(function).parameters.items())
        if name != "self"
    }


def _members(kind):
    members = {}
    for name, member in inspect.getmembers(kind):
        is_own = str(getattr(member, "__module__", "")).startswith("verify")
        if isinstance(member, property):
            members[name] = "attribute"
        elif inspect.isroutine(member) and is_own and name in ("__init__", "__getitem__"):
            members[name] = _parameters(member)
        elif inspect.isroutine(member) and is_own and not name.startswith("_"):
            members[name] = _parameters(member) | _duty(member)
    members |= dict.fromkeys(_fields(kind), "attribute")
    if issubclass(kind, Enum):
        members |= {each.name: each.value for each in kind}
    return members | {"bases": {base.__name__: True for base in kind.__mro__[1:-1]}}


def _duty(method):
    """A subclass that lacks an abstract method cannot be made."""
    return {"required": getattr(method, "__isabstractmethod__", False)}


def _fields(kind):
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    return getattr(kind, "_fields", ())


def _classes_in(hint, found):
    """A program reads on into the values of fields, whose classes have no public name."""
    for argument in get_args(hint):
        _classes_in(argument, found)
    is_own = inspect.isclass(hint) and hint.__module__.startswith("verify")
    if is_own and hint.__name__ not in found:
        found[hint.__name__] = hint
        for inner in get_type_hints(hint).values():
            _classes_in(inner, found)
    return found


def _describe(value):
    if inspect.isclass(value):
        return _members(value)
    return _parameters(value) if callable(value) else "attribute"


def _module(module):
    return {name: _describe(getattr(module, name)) for name in module.__all__}


def interface():
    within = _classes_in(verify.Result, {})
    return {
        "commands": {name: _command(name) for name in COMMANDS},
        "exit codes": {each.name: each.value for each in Exit},
        "action": _action(),
        "pytest plugin": _plugin(),
        "verify": _module(verify),
        "within a result": {n: _members(c) for n, c in within.items() if n not in verify.__all__},
        "verify.counterexample.reference": _module(reference),
    }


if __name__ == "__main__":
    print(json.dumps(interface()))
