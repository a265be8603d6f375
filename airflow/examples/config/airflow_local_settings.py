"""The cluster policy. This file goes in $AIRFLOW_HOME/config, not among the DAGs."""

from dqsweep_airflow import require_check


def dag_policy(dag):
    if "load" in dag.tags:
        require_check(dag, refuse=True)
