"""Says which extra to install when an optional package is missing."""

from importlib.util import find_spec


def require_extra(module: str, extra: str) -> None:
    if find_spec(module) is None:
        advice = f'in a checkout, pip install ".[{extra}]"'
        raise ModuleNotFoundError(f'{module} needs the extra "{extra}": {advice}', name=module)
