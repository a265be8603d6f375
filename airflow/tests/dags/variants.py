"""Loads that end otherwise than the example does."""

import os
import shutil
from datetime import datetime, timedelta
from pathlib import Path

from dqsweep_airflow import YESTERDAY, DqsweepCheckOperator, add_check

try:
    from airflow.sdk import DAG, task
except ImportError:
    from airflow import DAG
    from airflow.decorators import task

USUAL = {
    "schedule": "@daily",
    "start_date": datetime(2013, 1, 1),
    "tags": ["load"],
    "default_args": {"store_conn_id": "dqsweep_store", "retry_delay": timedelta(0)},
}


@task
def load(day: str) -> None:
    partition = Path("nyc", "weather", f"dt={day}")
    shutil.copytree(os.environ["LANDING"] / partition, os.environ["DQSWEEP_WAREHOUSE"] / partition)


@task
def nothing() -> None:
    pass


with DAG("blocking", **USUAL):
    load(YESTERDAY)
    (
        add_check("nyc.weather", date=YESTERDAY, fail_on="fail", retries=1)
        >> nothing.override(task_id="publish")()
    )

with DAG("with_handlers", **USUAL):
    cleanup = nothing.override(task_id="cleanup", trigger_rule="all_done")()
    page = nothing.override(task_id="page", trigger_rule="one_failed")()
    load(YESTERDAY) >> [cleanup, page]
    add_check("nyc.weather", date=YESTERDAY)

with DAG("retrying", params={"table": "nyc.weather"}, **USUAL):
    nothing()
    add_check("{{ params.table }}", date=YESTERDAY, task_id="check", retries=1)

with DAG("mapped", render_template_as_native_obj=True, **USUAL):
    nothing() >> DqsweepCheckOperator.partial(task_id="check", date=YESTERDAY).expand(tables=["nyc.weather"])

with DAG("undated", **{**USUAL, "schedule": None}):
    nothing()
    add_check("nyc.weather", date=YESTERDAY, task_id="yesterday")
    add_check("nyc.weather", date="{{ ds }}", task_id="ds")
