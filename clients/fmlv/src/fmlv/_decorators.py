"""From a decorated function to the statement that creates its view."""

import functools
import re
from collections.abc import Callable, Mapping, Sequence

from pyspark.sql import DataFrame
from pyspark.sql.connect.dataframe import DataFrame as ConnectDataFrame

from ._plan import encoded
from ._staleness import run_once

Definition = Callable[[], DataFrame]

_CHECKS = "_fmlv_checks"
_CREATED = "_fmlv_created"
_NAME_PART = re.compile(r"`((?:[^`]|``)+)`|([^.]+)")


def materialized_lake_view(
    name: str,
    comment: str | None = None,
    partition_cols: Sequence[str] | None = None,
    table_properties: Mapping[str, object] | None = None,
    replace: bool = False,
) -> Callable[[Definition], Definition]:
    """Runs the function once, creates a view of the DataFrame that it returns, and waits for the first build."""

    def create(function: Definition) -> Definition:
        frame = run_once(function)
        if not isinstance(frame, ConnectDataFrame):
            raise TypeError(f"{name}: the function must return a DataFrame of a Spark Connect session.")
        parts = (quoted.replace("``", "`") or plain for quoted, plain in _NAME_PART.findall(name))
        columns = [partition_cols] if isinstance(partition_cols, str) else partition_cols or []
        properties = (table_properties or {}).items()
        clauses = [
            "CREATE OR REPLACE" if replace else "CREATE",
            "MATERIALIZED LAKE VIEW " + ".".join(map(_identifier, parts)),
            _list("", getattr(function, _CHECKS, [])),
            _list("PARTITIONED BY", [_identifier(column) for column in columns]),
            "" if comment is None else "COMMENT " + _literal(comment),
            _list("TBLPROPERTIES", [f"{_literal(key)} = {_literal(value)}" for key, value in properties]),
            f"AS DATAFRAME '{encoded(frame)}'",
        ]
        frame.sparkSession.sql("\n".join(clauses))
        return _marked(function, _CREATED, True)

    return create


def check(name: str, condition: str, action: str = "FAIL") -> Callable[[Definition], Definition]:
    """Adds a constraint. The condition is SQL over one row, and may call UDFs from `spark.udf.register`."""
    if action.upper() not in ("DROP", "FAIL", "WARN"):
        raise ValueError(f"{name}: the action is DROP, FAIL or WARN, not {action!r}.")
    rule = f"CONSTRAINT {_identifier(name)} CHECK ({condition}\n) ON MISMATCH {action.upper()}"

    def add(function: Definition) -> Definition:
        if hasattr(function, _CREATED):
            raise TypeError(f"{name}: the view was created without this check. Put it below materialized_lake_view.")
        return _marked(function, _CHECKS, [rule, *getattr(function, _CHECKS, [])])

    return add


def _marked(function: Definition, attribute: str, value: object) -> Definition:
    """A copy, so that one function can define several views."""

    @functools.wraps(function)
    def copy() -> DataFrame:
        return function()

    setattr(copy, attribute, value)
    return copy


def _list(keyword: str, items: Sequence[str]) -> str:
    return f"{keyword} ({', '.join(items)})" if items else ""


def _identifier(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _literal(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "\\u0024{") + "'"
