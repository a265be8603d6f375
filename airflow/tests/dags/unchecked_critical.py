"""An Airflow load with no check, which the example policy only warns of."""

from harness import DAG, EmptyOperator

with DAG("unchecked_critical", schedule=None, tags=["load", "critical"]):
    EmptyOperator(task_id="load")
