"""Check every table each night, and send a digest each morning."""

from datetime import datetime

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
):
    DqsweepOperator(
        task_id="sweep",
        command="sweep",
        flags={"date": YESTERDAY},
        store_conn_id="dqsweep_store",
        pool="dqsweep",
    )

# A DAG of its own: the digest names the tables that went unchecked, so it must not wait for the sweep.
with DAG("dqsweep_digest", schedule="0 8 * * *", start_date=datetime(2013, 1, 1), catchup=False):
    DqsweepOperator(
        task_id="send", command="notify", flags={"digest": "daily"}, store_conn_id="dqsweep_store"
    )
