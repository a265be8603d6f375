"""What happens when a DAG file is read: wiring, dates, refused arguments and the policy."""

from pathlib import Path
from typing import Any

import pendulum
import pytest
from airflow.exceptions import AirflowClusterPolicyViolation
from harness import AIRFLOW_3, DAG, EmptyOperator, bag

from dqsweep_airflow import YESTERDAY, DqsweepCheckOperator, DqsweepOperator, add_check, require_check

USUAL = {"date": "2024-01-31", "store": "/data/dqsweep.db"}


def test_policy_refuses_only_the_unchecked_load() -> None:
    errors = {Path(file).name: error for file, error in bag().import_errors.items()}
    assert list(errors) == ["unchecked.py"]
    assert "DAG unchecked does not check what it loads" in errors["unchecked.py"]
    assert "unchecked" not in bag().dags


def test_policy_warns(caplog: pytest.LogCaptureFixture) -> None:
    assert "unchecked" not in bag().dags["load_weather"].tags
    dag = bag().dags["unchecked_critical"]
    require_check(dag)
    assert sorted(dag.tags) == ["critical", "load", "unchecked"]
    assert "DAG unchecked_critical does not check what it loads" in caplog.text


def test_policy_counts_only_a_check_that_follows_each_load() -> None:
    with DAG("d", schedule=None) as dag:
        EmptyOperator(task_id="load")
        add_check("a.b", on_day=1, **USUAL)
        DqsweepCheckOperator(task_id="beside_the_load", tables="a.b", **USUAL)
    with pytest.raises(AirflowClusterPolicyViolation):
        require_check(dag, refuse=True)


def test_checks_follow_the_work_and_not_teardowns_or_each_other() -> None:
    load_defaults = {"trigger_rule": "all_success", "wait_for_downstream": True, "env": {"A": "b"}}
    with DAG("d", schedule=None, default_args=load_defaults):
        start, left, right, stop = (
            EmptyOperator(task_id=name) for name in ("start", "left", "right", "stop")
        )
        start >> [left, right] >> stop.as_teardown(setups=start)
        first, second = add_check("a.b", **USUAL), add_check("a.c", "a.d", **USUAL)
        chosen = add_check("склад.заказы", after=left, **USUAL)
    assert first.upstream_task_ids == second.upstream_task_ids == {"left", "right"}
    assert (second.task_id, chosen.task_id) == ("check_a_c_and_1_more", "check_склад_заказы")
    assert chosen.upstream_task_ids == {"left"}
    assert (first.trigger_rule, first.depends_on_past) == ("none_failed_min_one_success", False)


@pytest.mark.parametrize("zone", ["UTC", "Europe/Moscow", "America/New_York"])
@pytest.mark.parametrize("schedule", ["@daily", "0 1 * * *", "0 23 * * *"])
def test_yesterday_of_a_scheduled_run(zone: str, schedule: str) -> None:
    """The scheduler's own timetable gives the interval: a day long in Airflow 2, an instant in 3."""
    dag = DAG("d", schedule=schedule, start_date=pendulum.datetime(2024, 3, 9, tz=zone), catchup=True)
    timetable = dag.timetable
    if AIRFLOW_3:
        from airflow.serialization.encoders import coerce_to_core_timetable

        timetable = coerce_to_core_timetable(timetable)
    from airflow.timetables.base import TimeRestriction

    restriction, interval = TimeRestriction(dag.start_date, None, catchup=True), None
    while interval is None or interval.end.in_timezone(zone).day < 11:  # New York's clocks change on the 10th
        interval = timetable.next_dagrun_info(
            last_automated_data_interval=interval, restriction=restriction
        ).data_interval
    template = dag.get_template_env().from_string(YESTERDAY)
    macros = {"timedelta": pendulum.duration}
    assert template.render(data_interval_end=interval.end, dag=dag, macros=macros) == "2024-03-10"


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"store": None}, "either store or store_conn_id"),
        ({"store_conn_id": "both"}, "either store or store_conn_id"),
        ({"store": "dqsweep.db"}, "absolute path"),
        ({"store": "{{ var.value.store }}"}, "not a template"),
        ({"store": "postgres://dq:s3cret@db/dq"}, "holds a password"),
        ({"store": "postgres://dq:s3cret/ x@db/dq"}, "holds a password"),
        ({"store": "postgres://db/dq?user=dq&password=s3cret"}, "holds a password"),
        ({"flags": {"store": "postgres://dq:s3cret@db/dq"}}, "sets --store itself"),
        ({"flags": {"hiveserver": "hive2://dq:s3cret@hive"}}, "holds a password"),
        ({"flags": {"--env": "prod"}}, "no leading dashes"),
        ({"flags": {"date": "2024-01-01"}}, "sets --date itself"),
        ({"fail_on": True}, "'never', 'fail' or 'warn'"),
        ({"period": "6 months"}, "1d, 2w, 6mo or 1y"),
        ({"step": "1mo"}, "step needs a period"),
        ({"on_day": 0}, "from 1 to 31"),
        ({"trigger_rule": "all_done"}, "hide a failed load"),
        ({"after": []}, "no load to follow"),
    ],
)
def test_refused_arguments(options: dict[str, Any], complaint: str) -> None:
    with DAG("d", schedule=None):
        EmptyOperator(task_id="load")
        with pytest.raises(ValueError, match=complaint) as refusal:
            add_check("a.b", **{**USUAL, **options})
    assert "s3cret" not in str(refusal.value)


def test_command_takes_no_flags() -> None:
    with pytest.raises(ValueError, match="put the rest in flags"):
        DqsweepOperator(task_id="t", command="sweep --store=x", store="/data/dqsweep.db")
