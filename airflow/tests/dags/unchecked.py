"""An Airflow load with no check, which the example policy refuses."""

from harness import DAG, EmptyOperator

with DAG("unchecked", schedule=None, tags=["load"]):
    EmptyOperator(task_id="load")
