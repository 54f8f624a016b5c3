"""A DataFrame's Spark Connect plan, the same each time that the same code is run."""

import base64

from google.protobuf.message import Message
from pyspark.sql.connect.dataframe import DataFrame


def encoded(frame: DataFrame) -> str:
    """In Base64. An equal plan is the same definition, which the server does not rebuild."""
    built = frame._plan.plan(frame.sparkSession.client)
    relation = type(built)()
    relation.CopyFrom(built)
    _normalise(relation, {})
    return base64.b64encode(relation.SerializeToString(deterministic=True)).decode()


def _normalise(message: Message, numbers: dict[object, int]) -> None:
    """Drops call sites, and renumbers what PySpark numbers from counters of the process."""
    for field, value in message.ListFields():
        if field.name == "origin":
            message.ClearField("origin")
        elif field.name == "plan_id":
            setattr(message, field.name, numbers.setdefault(value, len(numbers)))
        elif message.DESCRIPTOR.name == "UnresolvedNamedLambdaVariable":
            value[0] = f"x_{numbers.setdefault(value[0], len(numbers))}"
        elif isinstance(value, Message):
            _normalise(value, numbers)
        elif field.message_type is not None:
            items = [value[key] for key in sorted(value)] if field.message_type.GetOptions().map_entry else value
            for item in items:
                if isinstance(item, Message):
                    _normalise(item, numbers)
