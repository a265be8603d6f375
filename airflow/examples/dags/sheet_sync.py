"""Write the sheet's tags and descriptions into Hive's column comments. It needs the hiveserver setting."""

from datetime import datetime

from dqsweep_airflow import DqsweepOperator

try:
    from airflow.sdk import DAG
except ImportError:  # Airflow 2
    from airflow import DAG

with DAG(
    "dqsweep_sheet_sync",
    schedule="0 4 * * *",
    start_date=datetime(2013, 1, 1),
    catchup=False,
    max_active_runs=1,
):
    DqsweepOperator(
        task_id="sync", command="sheet sync", flags={"apply": True}, store_conn_id="dqsweep_store"
    )
