"""Hooks that PyInstaller finds through an entry point. Facedown itself never imports them."""

from pathlib import Path


def hook_dirs() -> list[str]:
    return [str(Path(__file__).parent)]
