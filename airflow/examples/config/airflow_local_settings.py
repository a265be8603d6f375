"""The cluster policy. This file goes in $AIRFLOW_HOME/config, not among the DAGs."""

from typing import Any


def dag_policy(dag: Any) -> None:
    # Airflow reads this file while it is still starting up, so import late.
    from dqsweep_airflow import require_check

    if "load" in dag.tags:
        require_check(dag, refuse="critical" not in dag.tags)  # a critical load is only warned of
