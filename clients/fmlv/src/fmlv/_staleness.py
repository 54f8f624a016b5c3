"""A view's function runs only once, so it must not depend on what will change."""

import dis
import importlib
import itertools
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import TypeVar
from unittest import mock

Result = TypeVar("Result")

_FETCHES = {"to_table", "to_table_as_iterator", "to_pandas"}
_CLOCKS = {
    "datetime": {"now", "utcnow", "today"},
    "date": {"today"},
    "time": {"time", "time_ns", "localtime", "gmtime", "strftime", "ctime"},
}

# Compiled constructors, which read the clock when they are given such a word.
_TIME_TYPES = ("Timestamp", "datetime64")
_TIME_WORDS = ("now", "today")

# These read the clock for their own purposes.
_LIBRARIES = {"pyspark", "importlib", "logging", "ipykernel"}


class StaleDefinitionError(Exception):
    """The function computed a value in Python that the view would keep for good."""


def run_once(function: Callable[[], Result]) -> Result:
    """Refuses a function that fetches rows or reads the clock, itself or through a helper."""
    problems: list[str] = []
    start = sys._getframe()
    # PySpark needs pandas, whose compiled code a profiler does not see.
    timestamp = importlib.import_module("pandas").Timestamp
    pandas_now = timestamp.now

    def reads_clock(frame: FrameType, line: int | None = None) -> None:
        if not _in_library(frame, start):
            problems.append(
                f"reads the clock at {frame.f_code.co_filename}:{line or frame.f_lineno}, and that time would go stale."
                " Use current_date() or current_timestamp() from pyspark.sql.functions."
            )

    def now(*args: object, **named: object) -> object:
        # Other threads have no profiler of ours.
        if sys.getprofile() is watch:
            reads_clock(sys._getframe(1))
        return pandas_now(*args, **named)

    def watch(frame: FrameType, event: str, callee: object) -> None:
        if event == "call" and frame.f_code.co_name in _FETCHES and _package(frame) == "pyspark":
            problems.append(
                "fetches rows, as collect(), first(), count() and show() do, and they would go stale."
                " Keep them in a DataFrame: join it, or use its scalar() or isin()."
            )
        elif event == "call" and _package(frame) not in ("pandas", "numpy"):
            for line in _lines_naming_the_present(frame.f_code):
                reads_clock(frame, line)
        elif event == "c_call" and _is_clock(callee):
            reads_clock(frame)

    outer = sys.getprofile()
    sys.setprofile(watch)
    try:
        with mock.patch.object(timestamp, "now", now):
            result = function()
    finally:
        sys.setprofile(outer)
    if problems:
        raise StaleDefinitionError(f"{getattr(function, '__name__', 'The function')} runs only once. It {problems[0]}")
    return result


def _is_clock(callee: object) -> bool:
    owner = getattr(getattr(callee, "__self__", None), "__name__", "")
    return isinstance(owner, str) and getattr(callee, "__name__", "") in _CLOCKS.get(owner, ())


def _lines_naming_the_present(code: CodeType) -> Iterator[int | None]:
    """Finds `Timestamp("now")` and the like. A profiler sees no such call, so it is looked for in the code."""
    if any(word in code.co_consts for word in _TIME_WORDS):
        steps = (step for step in dis.get_instructions(code) if step.opname != "PUSH_NULL")
        for callee, argument in itertools.pairwise(steps):
            if callee.argval in _TIME_TYPES and argument.opname == "LOAD_CONST" and argument.argval in _TIME_WORDS:
                yield from (line for start, end, line in code.co_lines() if start <= argument.offset < end)


def _in_library(frame: FrameType | None, start: FrameType) -> bool:
    while frame is not None and frame is not start:
        # DataFrame.transform calls back into the user's own code.
        if _package(frame) in _LIBRARIES and frame.f_code.co_name != "transform":
            return True
        frame = frame.f_back
    return False


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]
