"""The files of the web page."""

from pathlib import Path

from facedown import authoring, clients, games

PAGE_FOLDER = Path(clients.__file__).with_name("web")
GAMES_FOLDER = Path(games.__file__).parent
# Spelled out, because the system's own table is wrong for modules on some machines.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".ico": "image/x-icon",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


def page_files() -> dict[str, Path]:
    """A request only looks up this table, so no path can lead out of the folders."""
    folders = {f"/games/{web.parent.name}": web for web in GAMES_FOLDER.glob("*/web")}
    folders["/games/own"] = Path(authoring.__file__).with_name("web")
    return {
        f"{prefix}/{file.relative_to(folder).as_posix()}": file
        for prefix, folder in {"": PAGE_FOLDER, **folders}.items()
        for file in folder.rglob("*")
        if file.suffix in MEDIA_TYPES
    }
