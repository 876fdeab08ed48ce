"""A PostgreSQL server of the benchmark's own, on loopback, whose data lasts between runs."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psycopg2

from benchmarks.http import free_port, wait_until

# Enough for every table and index to stay in memory, and for HNSW to be built there.
SETTINGS = {"shared_buffers": "1GB", "maintenance_work_mem": "1GB", "work_mem": "32MB", "jit": "off"}


@contextmanager
def cursor(url: str) -> Iterator[Any]:
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        yield connection.cursor()


class Postgres:
    def __init__(self, folder: Path, programs: Path | None) -> None:
        initdb = shutil.which("initdb", path=programs)
        if not initdb:
            raise SystemExit("PostgreSQL's initdb was not found. Give its folder with --postgres-bin.")
        self.folder, self.programs, self.port = folder, Path(initdb).resolve().parent, free_port()
        # PostgreSQL refuses to run as root.
        self.account: dict[str, Any] = {"user": "nobody"} if os.geteuid() == 0 else {}

    @contextmanager
    def running(self) -> Iterator["Postgres"]:
        self.folder.mkdir(exist_ok=True)
        if self.account:
            shutil.chown(self.folder, "nobody")
        where = {"cwd": self.folder, **self.account}
        if not (self.folder / "data").exists():
            creating = [str(self.programs / "initdb"), "data", "--username=cqa", "--auth=trust", "--encoding=UTF8"]
            subprocess.run([*creating, "--locale=C.UTF-8"], check=True, stdout=subprocess.DEVNULL, **where)
        command = [str(self.programs / "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        command += [f"--{name}={value}" for name, value in SETTINGS.items()]
        probe = [str(self.programs / "pg_isready"), "--quiet", "-d", self.url("postgres")]
        log = self.folder / "log"
        with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output, **where) as server:
            try:
                wait_until(lambda: subprocess.run(probe).returncode == 0, server, log)
                yield self
            finally:
                server.send_signal(signal.SIGINT)

    def url(self, database: str) -> str:
        return f"postgres://cqa@127.0.0.1:{self.port}/{database}"

    def drop(self, database: str) -> None:
        with cursor(self.url("postgres")) as admin:
            admin.execute(f'DROP DATABASE IF EXISTS "{database}" WITH (FORCE)')

    def recreate(self, database: str) -> str:
        self.drop(database)
        with cursor(self.url("postgres")) as admin:
            admin.execute(f'CREATE DATABASE "{database}"')
        return self.url(database)
