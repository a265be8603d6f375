"""A child process that does not outlive its task."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence

# Once told to stop, dqsweep needs time to kill its Spark application.
_GRACE_SECONDS = 50
_PR_SET_PDEATHSIG = 1


class Process:
    def __init__(self, arguments: Sequence[str], environment: Mapping[str, str]) -> None:
        self._deadline: threading.Timer | None = None
        self._child = subprocess.Popen(
            arguments,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            # Airflow signals the task's whole group, and a second signal cuts dqsweep's cleanup short.
            start_new_session=True,
            preexec_fn=_stop_with_parent(),  # noqa: PLW1509 - one system call, which takes no lock
        )

    def follow(self, on_output: Callable[[str], None], on_log: Callable[[str], None]) -> int:
        """Pass on each line as it comes, and return the exit code. An exception stops the process."""
        output, log = self._child.stdout, self._child.stderr
        assert output is not None
        assert log is not None

        def relay_log() -> None:
            for line in log:
                on_log(line.rstrip("\n"))

        relay = threading.Thread(target=relay_log, daemon=True)
        with self._child:
            try:
                relay.start()
                for line in output:
                    on_output(line.rstrip("\n"))
                return self._child.wait()
            except BaseException:
                self.stop()
                output.read()  # a full or closed pipe would end the cleanup
                raise
            finally:
                relay.join()
                self._child.wait()
                if self._deadline:
                    self._deadline.cancel()

    def stop(self) -> None:
        """Ask the process to end, once, and kill it if it lingers. A signal handler may call this."""
        if self._deadline is None and self._child.returncode is None:
            self._deadline = threading.Timer(_GRACE_SECONDS, self._signal, [signal.SIGKILL])
            self._deadline.daemon = True
            self._deadline.start()
            self._signal(signal.SIGTERM)

    def _signal(self, number: signal.Signals) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._child.pid, number)


def _stop_with_parent() -> Callable[[], object] | None:
    """A task that gets SIGKILL runs no handler, so have the kernel tell the child."""
    if sys.platform != "linux":
        return None
    return functools.partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(signal.SIGTERM))
