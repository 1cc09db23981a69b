"""Running tests one after another in this process."""

from __future__ import annotations

import time
import traceback
from collections.abc import Sequence
from types import FrameType

from verify.asl import load_program, read_source
from verify.concrete import DynamicError, Frame, Machine, TooLarge, main_key
from verify.concrete.errors import stack_lines
from verify.errors import InputError
from verify.results import Call, Cause, Failure
from verify.source import Source
from verify.testing.cases import Case
from verify.testing.machine import SuiteMachine
from verify.testing.results import Outcome

_KEPT_OUTPUT = 16_384
_KEPT_FRAMES = 200


class Expired(BaseException):
    """Raised into a test to stop it. It is no Exception, so that nothing on its way catches it."""


class Runner:
    """A specification, and the code that earlier tests have had compiled for it."""

    def __init__(self, sources: Sequence[Source], patches: Sequence[Source] = ()) -> None:
        self._specification = load_program(sources, patches=patches)
        self._output = ""
        self._machine: Machine | None = None

    def _print(self, text: str) -> None:
        self._output += text
        if len(self._output) > 2 * _KEPT_OUTPUT:
            self._output = self._output[-_KEPT_OUTPUT:]

    def is_running_asl(self, frame: FrameType) -> bool:
        return self._machine is not None and self._machine.owns(frame)

    def run(self, case: Case) -> Outcome:
        started = time.monotonic()
        self._output = ""
        failure = self._failure(case)
        return Outcome(case, time.monotonic() - started, failure, self._output[-_KEPT_OUTPUT:])

    def _failure(self, case: Case) -> Failure | None:
        try:
            status = self._run_main(case)
        except DynamicError as error:
            position, stack = error.span.position, _calls(error.stack)
            return Failure(Cause.DYNAMIC_ERROR, error.message, str(error), position, stack)
        except InputError as error:
            place = error.span.position if error.span else None
            return Failure(Cause.BAD_INPUT, error.message, str(error), place)
        except TooLarge as error:
            return Failure.plain(Cause.RESOURCES, str(error))
        except Expired as error:
            frames = self._machine.stack_at(error) if self._machine else []
            report = "\n".join([f"error: {error}", *stack_lines(frames)])
            place = frames[0].span.position if frames else None
            return Failure(Cause.TIMEOUT, str(error), report, place, _calls(frames))
        except Exception as error:
            message = f"a fault in pto-verify, not in your input: {error!r}"
            return Failure(Cause.FAULT, message, f"{traceback.format_exc(-20)}error: {message}")
        return Failure.plain(Cause.RESULT, f"main returned {status}") if status else None

    def _run_main(self, case: Case) -> object:
        program = self._specification.extended([read_source(case.path)])
        program.check_new()
        main = main_key(program)
        if self._machine is None:
            self._machine = SuiteMachine(program, output=self._print)
        else:
            self._machine.switch_to(program)
        return self._machine.call(main, ())


def _calls(frames: Sequence[Frame]) -> tuple[Call, ...]:
    return tuple(Call(frame.function, frame.span.position) for frame in frames[:_KEPT_FRAMES])
