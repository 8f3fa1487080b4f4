"""Downloads a shipped network when a search first misses it. A game has one for each variant."""

from pathlib import Path

from facedown.errors import RulesError, UnavailableError
from facedown.wasm.inside.page import Page


class MissingWeightsError(RulesError):
    """As a `RulesError`, it is told to the players at a bot's table. The bot tries again later."""

    code = UnavailableError.code


async def fetch_missed(page: Page, miss: FileNotFoundError) -> None:
    """Raises `miss` again if it is about anything else."""
    file = Path(miss.filename or "")
    if file.suffix != ".weights":
        raise miss
    label = f"{file.parent.name}/{file.stem}"
    fault = await page.fetch_network(label)
    if not file.exists():
        raise MissingWeightsError(f"the weights for {label} cannot be downloaded: {fault}")
