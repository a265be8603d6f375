"""The cluster policy: a load DAG has a check."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, Any

from airflow.exceptions import AirflowClusterPolicyViolation

from dqsweep_airflow.check import is_check

if TYPE_CHECKING:
    from airflow.sdk import DAG

_UNCHECKED_TAG = "unchecked"

log = logging.getLogger(__name__)


def require_check(dag: DAG, *, refuse: bool = False) -> None:
    """Warn of a DAG that has no check after its load, and tag it "unchecked". Call it from dag_policy.

    :param refuse: Make it an import error instead, which stops the load too.
    """
    if any(
        is_check(task) and task.upstream_task_ids and not getattr(task, "on_day", None) for task in dag.tasks
    ):
        return
    complaint = (
        f"DAG {dag.dag_id} does not check what it loads: end it with "
        "dqsweep_airflow.add_check('database.table', date=..., store_conn_id=...)"
    )
    if refuse:
        raise AirflowClusterPolicyViolation(complaint)
    log.warning("%s", complaint)
    tags: Any = dag.tags  # a list in Airflow 2, a set in 3
    if _UNCHECKED_TAG not in tags:
        dag.tags = type(tags)([*tags, _UNCHECKED_TAG])
