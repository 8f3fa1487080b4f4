"""Which store the settings ask for."""

from pathlib import Path

from platformdirs import user_data_path

from facedown.base.extras import require_extra
from facedown.errors import FailedPreconditionError
from facedown.server.databases.sqlite import SqliteStore
from facedown.server.settings import Settings
from facedown.server.tables.store import Store


def data_folder(given: Path | None) -> Path:
    return given or user_data_path("facedown", appauthor=False)


def require_postgres() -> None:
    try:
        require_extra("psycopg", "postgres")
    except ModuleNotFoundError as error:
        raise FailedPreconditionError(str(error), "--database") from None


def choose_store(settings: Settings) -> Store:
    if settings.database is None:
        return SqliteStore(data_folder(settings.data_dir), settings.table_idle_seconds)
    require_postgres()
    from facedown.server.databases.postgres import PostgresStore

    return PostgresStore(settings.database, settings.table_idle_seconds)
