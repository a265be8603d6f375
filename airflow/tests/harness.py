"""Runs a DAG as `airflow dags test` does, on either major version."""

from __future__ import annotations

import functools
import json
import subprocess
from datetime import datetime, timedelta, timezone
from typing import Any

from airflow import __version__

AIRFLOW_3 = not __version__.startswith("2.")

if AIRFLOW_3:
    from airflow.dag_processing.dagbag import DagBag
    from airflow.providers.standard.operators.empty import EmptyOperator
    from airflow.sdk import DAG
else:
    import airflow.providers.fab.auth_manager.models  # noqa: F401 - replacing a run needs the users' table
    from airflow.models import DAG, DagBag
    from airflow.operators.empty import EmptyOperator

__all__ = ["AIRFLOW_3", "DAG", "EmptyOperator", "Run", "bag", "run", "stored"]


@functools.cache
def bag() -> DagBag:
    return DagBag()


class Run:
    def __init__(self, dag_run: Any) -> None:
        self.state = dag_run.state
        self.instances = {instance.task_id: instance for instance in dag_run.get_task_instances()}
        self.states = {name: instance.state for name, instance in self.instances.items()}

    def results(self, task_id: str) -> dict[str, Any]:
        return self.instances[task_id].xcom_pull(task_ids=task_id, key="results")


def run(dag_id: str, loaded: str | None, **params: str) -> Run:
    """Run a DAG on the morning after the day it loads, or with no date, as an asset triggers it."""
    due = loaded and datetime.fromisoformat(loaded).replace(tzinfo=timezone.utc) + timedelta(days=1, hours=9)
    when = {"logical_date" if AIRFLOW_3 else "execution_date": due}
    return Run(bag().dags[dag_id].test(**when, run_conf=params))


def stored(*flags: str) -> list[dict[str, Any]]:
    command = ["dqsweep", "results", "--store=store.db", "--format=json", *flags]
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]
