"""In an editable install, the subpackages lie beside `facedown/` and not inside it."""

from pathlib import Path
from typing import Any


def pre_safe_import_module(api: Any) -> None:
    package = Path(__file__).parents[2]
    if not (package / "engine").is_dir():
        api.append_package_path(str(package.parent))
