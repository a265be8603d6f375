"""A fresh Airflow home with the example DAGs and policy, and a small warehouse for each test."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

TESTS = Path(__file__).parent
TRANSPORT = TESTS.parents[2] / "shared" / "transport"

# Airflow reads its settings on import, so they are made before any test module is.
HOME = Path(tempfile.mkdtemp(prefix="dqsweep-airflow-"))
shutil.copytree(TESTS.parent / "examples", HOME, dirs_exist_ok=True)
shutil.copytree(TESTS / "dags", HOME / "dags", dirs_exist_ok=True)
for name in [name for name in os.environ if name.startswith(("AIRFLOW", "DQSWEEP_"))]:
    del os.environ[name]
os.environ.update(
    AIRFLOW_HOME=str(HOME),
    AIRFLOW__CORE__LOAD_EXAMPLES="False",
    AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT="300",
    AIRFLOW__DATABASE__LOAD_DEFAULT_CONNECTIONS="False",
    AIRFLOW__USAGE_DATA_COLLECTION__ENABLED="False",
    SCARF_ANALYTICS="false",
)


def pytest_unconfigure() -> None:
    shutil.rmtree(HOME)


@pytest.fixture(scope="session", autouse=True)
def _airflow_database() -> None:
    from airflow.models.pool import Pool

    subprocess.run([Path(sys.executable).with_name("airflow"), "db", "migrate"], check=True)
    Pool.create_or_update_pool("dqsweep", slots=2, description="", include_deferred=False)


@pytest.fixture
def warehouse(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Path]:
    """Holds nyc.weather's 1sts of May to October 2013; the example's load brings in other days."""
    if not TRANSPORT.is_dir():
        pytest.skip(f"{TRANSPORT} is absent")
    root = tmp_path / "warehouse"
    for month in range(5, 11):
        partition = Path("nyc", "weather", f"dt=2013-{month:02}-01")
        (root / partition).mkdir(parents=True)
        for file in (TRANSPORT / "warehouse" / partition).iterdir():
            shutil.copyfile(file, root / partition / file.name)
    header, *rows = (TRANSPORT / "sheet.csv").read_text().splitlines(keepends=True)
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(header + "".join(row for row in rows if row.startswith("nyc.weather,")))
    store = {"conn_type": "sqlite", "host": str(tmp_path / "store.db")}
    monkeypatch.setenv("AIRFLOW_CONN_DQSWEEP_STORE", json.dumps(store))
    monkeypatch.setenv("LANDING", str(TRANSPORT / "warehouse"))
    monkeypatch.setenv("DQSWEEP_WAREHOUSE", str(root))
    monkeypatch.setenv("DQSWEEP_SHEET", str(sheet))
    monkeypatch.chdir(tmp_path)
    yield root
    for folder, _, _ in os.walk(root):
        Path(folder).chmod(0o700)  # the load copies the modes of a read-only landing folder


@pytest.fixture
def alerts(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[list[str]]:
    """What dqsweep posts to a webhook."""
    bodies: list[str] = []

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            bodies.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        route = {"name": "hook", "webhook": {"url": f"http://127.0.0.1:{server.server_port}"}}
        (tmp_path / "alerts.yaml").write_text(json.dumps({"alerts": {"routes": [route]}}))
        monkeypatch.setenv("DQSWEEP_CONFIG", str(tmp_path / "alerts.yaml"))
        threading.Thread(target=server.serve_forever).start()
        yield bodies
        server.shutdown()
