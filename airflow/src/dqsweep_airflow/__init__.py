"""Check a table with dqsweep right after Airflow loads it. Works on Airflow 2.10 and 3.

The operators run the dqsweep binary on the worker, with no shell. Bad data fails a task only
if it is asked to; a check that could not run always does. See docs/airflow.md.
"""

from dqsweep_airflow.check import YESTERDAY, DqsweepCheckOperator, add_check
from dqsweep_airflow.operator import DqsweepOperator
from dqsweep_airflow.policy import require_check

__all__ = ["YESTERDAY", "DqsweepCheckOperator", "DqsweepOperator", "add_check", "require_check"]
