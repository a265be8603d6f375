"""Check every table each night, then send the day's digest."""

from datetime import datetime, timedelta

from dqsweep_airflow import YESTERDAY, DqsweepOperator

try:
    from airflow.sdk import DAG
except ImportError:  # Airflow 2
    from airflow import DAG

with DAG(
    "dqsweep_nightly",
    schedule="0 5 * * *",
    start_date=datetime(2013, 1, 1),
    catchup=False,
    max_active_runs=1,
    default_args={"store_conn_id": "dqsweep_store", "pool": "dqsweep", "retry_delay": timedelta(minutes=10)},
):
    sweep = DqsweepOperator(task_id="sweep", command="sweep", flags={"date": YESTERDAY}, retries=1)
    digest = DqsweepOperator(task_id="digest", command="notify", flags={"digest": "daily"})

    # A teardown runs even if the sweep failed, and does not hide that failure as all_done would.
    sweep >> digest.as_teardown(on_failure_fail_dagrun=False)
