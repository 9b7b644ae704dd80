"""Runs the real server for tests and benchmarks."""

import contextlib
import os
import secrets
import socket
import sqlite3
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
from psycopg import sql

import carryover

ROOT = Path(__file__).resolve().parents[3]
PACKAGE = ROOT / "client" / "python"
PATIENCE = 300  # long enough for the model's download


class NoPostgresError(Exception):
    pass


def clean_environment():
    """This process's environment without Carryover's variables, which could point a child at real data."""
    return {name: value for name, value in os.environ.items() if not name.startswith("CARRYOVER_")}


def build_binary(folder):
    if given := os.environ.get("CARRYOVER_TEST_BINARY"):
        return Path(given).resolve()
    subprocess.run(["go", "build", "-o", folder / "carryover", "./cmd/carryover"], cwd=ROOT, check=True)
    return folder / "carryover"


@contextlib.contextmanager
def lend_postgres():
    """Yields a superuser's URL on the PostgreSQL that the Go tests would use."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(["go", "run", "./scripts/lendpostgres"], cwd=ROOT, text=True, **pipes) as lender:
        url = lender.stdout.readline().strip()
        if not url:
            raise NoPostgresError(lender.stderr.read())
        yield url


@contextlib.contextmanager
def new_database(postgres):
    name = f"carryover_test_{secrets.token_hex(8)}"
    with psycopg.connect(postgres, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE template0")
        try:
            yield urlsplit(postgres)._replace(path=f"/{name}").geturl()
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextlib.contextmanager
def reserved_address():
    """A loopback address that a server can bind, and that an open connection keeps from being handed to another."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        host, port = listener.getsockname()
        dialled = socket.create_connection((host, port))
        accepted, _ = listener.accept()
    with dialled, accepted:
        yield f"{host}:{port}"


class Server:
    """A `carryover serve` process, on SQLite unless given a database. It keeps its address when restarted."""

    def __init__(self, binary, folder, database_url=None, flags=()):
        self.binary, self.folder, self.database_url = binary, folder, database_url
        self.key = f"test-{secrets.token_hex(16)}"  # the operator's
        self._environment = clean_environment() | {"CARRYOVER_ADMIN_KEY": self.key}
        self._flags = [*flags, *(["--database-url", database_url] if database_url else ["--data", folder / "data"])]

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self.address = stack.enter_context(reserved_address())
            self.start()
            self._release = stack.pop_all().close
        return self

    def __exit__(self, *_):
        self.kill()
        self._release()

    def start(self):
        log = self.folder / "log"
        addresses = ["--grpc-addr", self.address, "--http-addr", "127.0.0.1:0"]
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [self.binary, "serve", "--log-format", "json", *addresses, *self._flags],
                env=self._environment,
                stderr=output,
            )
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            if '"msg":"ready"' in log.read_text():
                return
            time.sleep(0.02)
        self.kill()
        raise RuntimeError(f"the server did not start:\n{log.read_text()}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.kill()
        self.start()

    def client(self, **options):
        return carryover.Client(self.address, self.key, **options)

    def environment(self):
        """For a program that is to use this server and this checkout's package."""
        ours = {"CARRYOVER_GRPC_ADDR": self.address, "CARRYOVER_API_KEY": self.key, "PYTHONPATH": str(PACKAGE / "src")}
        return clean_environment() | ours

    def tables_holding(self, text):
        """Names the tables in which any value contains the text."""
        needle = text.encode()
        return {
            table
            for table, rows in self._tables()
            for row in rows
            for value in row
            if needle in (value if isinstance(value, bytes) else str(value).encode())
        }

    def _tables(self):
        if self.database_url:
            with psycopg.connect(self.database_url) as db:
                for (table,) in db.execute("SELECT tablename FROM pg_tables WHERE schemaname = current_schema"):
                    yield table, db.execute(sql.SQL("SELECT * FROM {}").format(sql.Identifier(table))).fetchall()
        else:
            (path,) = (self.folder / "data").glob("*.db")
            with contextlib.closing(sqlite3.connect(path)) as db:
                for (table,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
                    yield table, db.execute(f'SELECT * FROM "{table}"').fetchall()
