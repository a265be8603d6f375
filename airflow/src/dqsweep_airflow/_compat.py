"""The names that moved between Airflow's versions. Types are checked against the newest."""

from __future__ import annotations

from typing import TYPE_CHECKING

from airflow import __version__

_VERSION = tuple(int(part) for part in __version__.split(".")[:2])

if TYPE_CHECKING or _VERSION >= (3, 0):
    from airflow.sdk import BaseOperator
else:
    from airflow.models.baseoperator import BaseOperator

if TYPE_CHECKING or _VERSION >= (3, 1):
    from airflow.sdk import BaseHook
else:
    from airflow.hooks.base import BaseHook

if TYPE_CHECKING or _VERSION >= (3, 2):
    from airflow.sdk.exceptions import AirflowException, AirflowFailException, AirflowSkipException
else:
    from airflow.exceptions import AirflowException, AirflowFailException, AirflowSkipException

__all__ = ["AirflowException", "AirflowFailException", "AirflowSkipException", "BaseHook", "BaseOperator"]
