"""Loading the Python file that an encoding's `reference:` names."""

from __future__ import annotations

import inspect
import sys
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from itertools import count
from pathlib import Path
from traceback import extract_tb

from verify.counterexample.reference import ReferenceModel
from verify.errors import InputError
from verify.source import Span

_HINT = "define `class Reference(ReferenceModel)`, as docs/python.md shows"
_serials = count()


def describe_exception(error: BaseException) -> str:
    """One line for an exception from a user's code, with the place that raised it."""
    if isinstance(error, SyntaxError):
        return f"{error.msg} ({error.filename}:{error.lineno})"
    frames = [frame for frame in extract_tb(error.__traceback__)[1:] if frame.filename[0] != "<"]
    place = f" ({frames[-1].filename}:{frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


def load_reference(path: Path, span: Span | None = None) -> type[ReferenceModel]:
    """Runs the file. `span` is where the suite names it."""
    if not path.is_file():
        raise InputError(f"the reference model {path} is not a file", span)
    # A package of its own lets the file import its siblings, and keeps suites' modules apart.
    package = module_from_spec(ModuleSpec(f"_reference_{next(_serials)}", None, is_package=True))
    package.__path__ = [str(path.parent.resolve())]
    name = f"{package.__name__}.{path.stem.replace('.', '_')}"
    loader = SourceFileLoader(name, str(path))
    spec = spec_from_loader(name, loader)
    assert spec is not None
    module = module_from_spec(spec)
    sys.modules.update({package.__name__: package, name: module})
    invalidate_caches()
    # Cached bytecode would litter the suite, and hide an edit made within the same second.
    was_writing, sys.dont_write_bytecode = not sys.dont_write_bytecode, True
    try:
        loader.exec_module(module)
    except (Exception, SystemExit) as error:
        message = f"the reference model does not load: {describe_exception(error)}"
        raise InputError(message, span) from None
    finally:
        sys.dont_write_bytecode = not was_writing
    model = getattr(module, "Reference", None)
    if not (isinstance(model, type) and issubclass(model, ReferenceModel)):
        raise InputError(f"{path} has no reference model", span, _HINT)
    if inspect.isabstract(model):
        missing = ", ".join(f"`{method}`" for method in sorted(model.__abstractmethods__))
        raise InputError(f"the class Reference in {path} lacks {missing}", span, _HINT)
    return model
