"""Fabric's decorators for PySpark materialized lake views."""

from ._decorators import check, materialized_lake_view
from ._staleness import StaleDefinitionError

__all__ = ["StaleDefinitionError", "check", "materialized_lake_view"]
