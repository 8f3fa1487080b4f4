"""What a bearer token may be, for the server and the clients alike."""

import re

from facedown.errors import InvalidArgumentError


def check_token(token: str) -> str:
    """Drops the line end that a token read from a file has. The error never shows the token."""
    if not isinstance(token, str) or not re.fullmatch(r"[!-~]{1,1024}", token.strip()):
        raise InvalidArgumentError("must be 1 to 1024 ASCII characters, with no spaces", "token")
    return token.strip()
