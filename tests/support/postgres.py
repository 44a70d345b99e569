"""A PostgreSQL server of a test's own, which it may stop and start."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from pathlib import Path

import psycopg

from tests.support.migrated import migrate
from tests.support.needs import require

# PostgreSQL refuses to run as root.
AS = {"user": "postgres"} if os.name == "posix" and os.geteuid() == 0 else {}


def programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    found = shutil.which("initdb") or next(iter(debian), None)
    require(found, "needs PostgreSQL's server programs, such as initdb")
    return Path(found).parent


class Postgres:
    def __enter__(self):
        self.programs, self.folder, self.names = programs(), tempfile.mkdtemp(), count()
        if AS:
            shutil.chown(self.folder, **AS)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"postgresql://leanwall@127.0.0.1:{self.port}"
        self._run(
            "initdb", "-U", "leanwall", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"
        )
        self._start()
        return self

    def __exit__(self, *error):
        self._run("pg_ctl", "-m", "immediate", "stop")
        shutil.rmtree(self.folder)

    @contextmanager
    def stopped(self):
        self._run("pg_ctl", "-m", "fast", "stop")
        try:
            yield
        finally:
            self._start()

    def new_database(self, migrated=True):
        """Make a database with no rows, and return the variables that put a site on it."""
        template = self._migrated if migrated else "template0"
        return self._create(f"site{next(self.names)}", template)

    @cached_property
    def _migrated(self):
        migrate(self._create("migrated", "template0"))
        return "migrated"

    def _create(self, name, template):
        with psycopg.connect(f"{self.url}/postgres", autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return {"LEANWALL_DATABASE_URL": f"{self.url}/{name}", "LEANWALL_SECRET_KEY": "placeholder"}

    def _start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -c fsync=off"
        self._run("pg_ctl", "-l", f"{self.folder}/log", "-o", options, "-w", "start")

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", self.folder, *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd="/", **AS)
