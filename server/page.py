"""The files of the web page."""

from pathlib import Path

from facedown import clients

PAGE_FOLDER = Path(clients.__file__).with_name("web")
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
    """A request only looks up this table, so no path can lead out of the folder."""
    files = (file for file in PAGE_FOLDER.rglob("*") if file.suffix in MEDIA_TYPES)
    return {f"/{file.relative_to(PAGE_FOLDER).as_posix()}": file for file in files}
