"""Load yesterday's weather, and check it."""

import os
import shutil
from datetime import datetime
from pathlib import Path

from dqsweep_airflow import YESTERDAY, add_check

try:
    from airflow.sdk import DAG, task
except ImportError:  # Airflow 2
    from airflow import DAG
    from airflow.decorators import task


@task
def load(day: str) -> None:
    """Copy a day's files from the landing folder into the warehouse. Your own load goes here."""
    partition = Path("nyc", "weather", f"dt={day}")
    landing, warehouse = os.environ["LANDING"], os.environ["DQSWEEP_WAREHOUSE"]
    shutil.copytree(landing / partition, warehouse / partition, dirs_exist_ok=True)


with DAG(
    "load_weather",
    schedule="0 2 * * *",
    start_date=datetime(2013, 1, 1),
    catchup=False,
    tags=["load"],
    default_args={"store_conn_id": "dqsweep_store"},
):
    load(YESTERDAY)

    add_check("nyc.weather", date=YESTERDAY, pool="dqsweep")
    # Once the 1st of a month is loaded, check the 1sts of the six months before it too.
    add_check("nyc.weather", date=YESTERDAY, period="6mo", step="1mo", on_day=1, pool="dqsweep")
