"""`facedown copy-tables`."""

from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(copy_tables)


def copy_tables(
    database: Annotated[
        str,
        typer.Option(envvar="FACEDOWN_DATABASE", metavar="URL", help="The PostgreSQL to copy to."),
    ],
    data_dir: Annotated[
        Path | None,
        typer.Option(
            envvar="FACEDOWN_DATA_DIR",
            metavar="DIR",
            help="The folder to copy from. Stop its server first.",
            show_default="your data folder",
        ),
    ] = None,
) -> None:
    """Copy the tables of a data folder into PostgreSQL."""
    from facedown.server.databases.choice import data_folder, require_postgres

    require_postgres()
    from facedown.server.databases import copying

    copied = copying.copy_tables(data_folder(data_dir), database)
    print(f"Tables copied: {copied.new}. Already in the database: {copied.present}.")
