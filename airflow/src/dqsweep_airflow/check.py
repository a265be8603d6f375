"""The check that follows a load, and the one line that adds it."""

from __future__ import annotations

import datetime
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dqsweep_airflow._compat import AirflowFailException, AirflowSkipException
from dqsweep_airflow.operator import DqsweepOperator

if TYPE_CHECKING:
    from airflow.sdk import DAG
    from airflow.sdk.types import Operator

YESTERDAY = (
    "{{ (data_interval_end | default(none) or dag_run.run_after).astimezone(dag.timezone).date()"
    " - macros.timedelta(days=1) }}"
)
"""A template for the day before the run was due, in the DAG's time zone.

Unlike ds, it is the same day on Airflow 2 and 3, and a run that an asset triggered has one.
"""

# Leaves decide a run's state, so a last task with any other rule can hide a failed load.
_RULES_THAT_SHOW_FAILURE = ("all_success", "none_failed", "none_failed_min_one_success")
_SPAN = re.compile(r"[1-9][0-9]*(d|w|mo|y)")


class DqsweepCheckOperator(DqsweepOperator):
    """Check tables on one date, or on the dates of a period that ends with it.

    It takes the arguments of DqsweepOperator too.

    :param tables: One table or several, as database.table. Templated.
    :param date: The day that was loaded: give the load's own template.
    :param period: How far before the date to start, such as "7d" or "6mo".
    :param step: The stride within the period, such as "1mo". By default a day.
    :param on_day: Skip the task unless the date is this day of its month.
    """

    template_fields: Sequence[str] = ("tables", "date", *DqsweepOperator.template_fields)
    _own_flags = (*DqsweepOperator._own_flags, "date", "from", "to", "step")

    def __init__(
        self,
        *,
        tables: str | Sequence[str],
        date: str | datetime.date,
        period: str | None = None,
        step: str | None = None,
        on_day: int | None = None,
        **kwargs: Any,
    ) -> None:
        for name, span in (("period", period), ("step", step)):
            if span is not None and not _SPAN.fullmatch(str(span)):
                raise ValueError(f"{name} is {span!r}; write it as 1d, 2w, 6mo or 1y")
        if step and not period:
            raise ValueError("step needs a period, as in period='6mo', step='1mo'")
        if on_day is not None and on_day not in range(1, 32):
            raise ValueError(f"on_day is {on_day!r}; it must be a day of the month, from 1 to 31")
        # These three win over default_args, which were written for the load.
        kwargs.setdefault("depends_on_past", False)
        kwargs.setdefault("wait_for_downstream", False)
        if kwargs.setdefault("trigger_rule", "none_failed_min_one_success") not in _RULES_THAT_SHOW_FAILURE:
            raise ValueError(
                f"this trigger_rule could hide a failed load; use one of {', '.join(_RULES_THAT_SHOW_FAILURE)}"
            )
        super().__init__(**{**kwargs, "command": "check"})
        self.tables = tables
        self.date = date
        self.period = period
        self.step = step
        self.on_day = on_day

    def _last_arguments(self) -> list[str]:
        date = str(self.date)
        if self.on_day and _day_of_month(date) != self.on_day:
            raise AirflowSkipException(f"{date} is not day {self.on_day} of its month")
        if not date:
            raise AirflowFailException("date is empty; give the day that was loaded")
        dates = [f"--date={date}"]
        if self.period:
            dates = [f"--from=-{self.period}", f"--to={date}", f"--step={self.step or '1d'}"]
        tables = [self.tables] if isinstance(self.tables, str) else self.tables
        return [*dates, "--", *map(str, tables)]


def add_check(
    *tables: str,
    date: str | datetime.date,
    after: Any = None,
    task_id: str | None = None,
    **options: Any,
) -> DqsweepCheckOperator:
    """Add a check of the tables to the end of the DAG, and return its task.

    :param after: The task, group or list that the check follows. By default, all that the DAG has so far.
    :param options: The arguments of DqsweepCheckOperator.
    """
    if not tables or not all(isinstance(table, str) for table in tables):
        raise ValueError("name each table as a string: add_check('sales.orders', 'sales.items', date=...)")
    if task_id is None:
        name = tables[0] if len(tables) == 1 else f"{tables[0]} and {len(tables) - 1} more"
        task_id = "_".join(["check", *re.findall(r"\w+", f"{name} {options.get('period') or ''}")])
    check = DqsweepCheckOperator(task_id=task_id, tables=list(tables), date=date, **options)
    if after is None:
        after = _last_tasks(check.dag)
    if isinstance(after, Sequence) and not after:
        raise ValueError(f"{task_id} has no load to follow: call add_check after the DAG's other tasks")
    check.set_upstream(after)
    return check


def is_check(task: Operator) -> bool:
    """Tell a check, mapped or not, from other tasks."""
    return issubclass(task.operator_class, DqsweepCheckOperator)


def _last_tasks(dag: DAG) -> list[Operator]:
    """The tasks whose success says that the load is done. Checks do not wait for each other."""
    work = {task.task_id: task for task in dag.tasks if not is_check(task) and not task.is_teardown}
    last = [name for name, task in work.items() if task.downstream_task_ids.isdisjoint(work)]
    for name in last:  # the list grows on the way
        # A cleanup or a failure handler says nothing of the load, so wait for what it follows too.
        if work[name].trigger_rule not in (*_RULES_THAT_SHOW_FAILURE, "one_success"):
            last += [above for above in work[name].upstream_task_ids if above in work and above not in last]
    return [work[name] for name in last]


def _day_of_month(date: str) -> int:
    try:
        return datetime.date.fromisoformat(date).day
    except ValueError:
        raise AirflowFailException(f"on_day needs a date such as 2024-01-31, not {date!r}") from None
