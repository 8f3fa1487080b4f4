"""The two places in which a server keeps its tables, and a PostgreSQL of the tests' own."""

import os
import secrets
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from facedown.server.databases.sqlite import FILE_NAME
from tests.server.helpers import wait_until
from tests.support import require_module, require_program

sqlite_only = pytest.mark.parametrize("storage", ["sqlite"], indirect=True)
postgres_only = pytest.mark.parametrize("storage", ["postgres"], indirect=True)


class Folder:
    def __init__(self, path):
        self.path = path
        self.settings = {"data_dir": path}
        self.flags = ["--data-dir", str(path)]

    def sql(self, sql, *values):
        with closing(sqlite3.connect(self.path / FILE_NAME)) as db, db:
            return db.execute(sql, values).fetchall()

    def dump(self):
        return b"".join(path.read_bytes() for path in self.path.iterdir())


class Database:
    def __init__(self, postgres, name):
        self.postgres, self.name = postgres, name
        self.url = f"postgresql://facedown:{postgres.password}@127.0.0.1:{postgres.port}/{name}"
        self.settings = {"database": self.url}
        self.flags = ["--database", self.url]
        self._db = None

    def sql(self, sql, *values):
        self._db = self._db or require_module("psycopg").connect(self.url, autocommit=True)
        cursor = self._db.execute(sql.replace("?", "%s"), values or None)
        return cursor.fetchall() if cursor.description else []

    def close(self):
        """The next query connects again."""
        if self._db:
            self._db.close()
        self._db = None

    def dump(self):
        return repr(contents(self)).encode()


class Postgres:
    """On loopback, with a password. It outlives `kill -9` without syncing, so it does not sync."""

    def __init__(self, folder, *options):
        self._folder, self._options = folder, options or ("-c", "fsync=off")
        self.password, self.port = secrets.token_hex(8), free_port()
        (folder / "password").write_text(self.password)
        self._as_user = []
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            self._as_user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
        flags = ["-U", "facedown", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
        command = self._command("initdb", *flags, "--encoding=UTF8", "--no-locale")
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        place = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        with (self._folder / "log").open("a") as log:
            command = self._command("postgres", *place, *self._options)
            self.process = subprocess.Popen(command, cwd=self._folder, stderr=log)
        wait_until(self._answers)

    def stop(self):
        """As a crash would: with no checkpoint, and no goodbye to its clients."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def new_database(self):
        name = f"test_{secrets.token_hex(6)}"
        self._sql(f"CREATE DATABASE {name}")
        return Database(self, name)

    def _sql(self, sql):
        with closing(Database(self, "postgres")) as database:
            return database.sql(sql)

    def _answers(self):
        assert self.process.poll() is None, (self._folder / "log").read_text()
        try:
            return self._sql("SELECT 1")
        except require_module("psycopg").OperationalError:
            return False

    def _command(self, name, *flags):
        # Debian keeps these off PATH.
        program = require_program(
            name, *map(str, Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
        )
        return [*self._as_user, program, "-D", "data", *flags]


@contextmanager
def running_postgres(*options):
    require_module("psycopg")
    require_program("initdb", *map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")))
    with tempfile.TemporaryDirectory() as folder:
        postgres = Postgres(Path(folder), *options)
        try:
            postgres.start()
            yield postgres
        finally:
            postgres.stop()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def contents(storage):
    """Every table and its entries, but not which server plays its bots."""
    columns = "id, stamp, seating, moved_at, idle_seconds, bot_server IS NULL, number, entry"
    source = "facedown_tables JOIN facedown_entries ON id = table_id"
    return storage.sql(f"SELECT {columns} FROM {source} ORDER BY id, number")
