"""Check the past, which builds the history. Trigger it by hand, with the dates as parameters."""

from dqsweep_airflow import DqsweepOperator

try:
    from airflow.sdk import DAG
except ImportError:  # Airflow 2
    from airflow import DAG

with DAG(
    "dqsweep_backfill",
    schedule=None,
    max_active_runs=1,
    params={"from": "-6mo", "to": "yesterday", "step": "1d", "tables": "*"},
):
    DqsweepOperator(
        task_id="backfill",
        command="backfill",
        flags={
            "from": "{{ params['from'] }}",
            "to": "{{ params.to }}",
            "step": "{{ params.step }}",
            "tables": "{{ params.tables }}",
        },
        store_conn_id="dqsweep_store",
        pool="dqsweep",
    )
