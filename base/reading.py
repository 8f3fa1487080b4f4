"""Turns what people write, as JSON or dicts, into messages. Every path reads input through here."""

import json
import re
import unicodedata
from collections.abc import Mapping
from typing import Any, TypeVar

from google.protobuf.message import Message

from facedown.base.fields import read_fields
from facedown.base.text import quote
from facedown.errors import InvalidArgumentError

_Message = TypeVar("_Message", bound=Message)

MAX_MESSAGE_BYTES = 65_536
NOT_TEXT = "the input is not text: save it as UTF-8 or UTF-16"
_STRING_OR_REST = re.compile(r'("(?:\\.|[^"\\])*"?)|[^"]+', re.DOTALL)
_CURLY_QUOTES = str.maketrans("“”", '""')


def decode_text(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise InvalidArgumentError(NOT_TEXT) from None


def parse_json(data: str | bytes, limit: int = MAX_MESSAGE_BYTES) -> Any:
    if len(data) > limit:
        raise InvalidArgumentError(f"the input is larger than the limit of {limit} bytes")
    text = decode_text(data) if isinstance(data, bytes) else data.removeprefix("\ufeff")
    if not text.strip():
        raise InvalidArgumentError("the input is empty: give a JSON object")
    try:
        return json.loads(plain_punctuation(text), object_pairs_hook=_unique_keys)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InvalidArgumentError(f"the input is not JSON: {_cause(error)} at {where}") from None
    except RecursionError:
        raise InvalidArgumentError("the input is nested too deeply") from None
    except InvalidArgumentError:
        raise
    except ValueError:
        raise InvalidArgumentError("the input holds a number that is too long") from None


def read_message(source: object, kind: type[_Message], limit: int = MAX_MESSAGE_BYTES) -> _Message:
    """Takes the message itself, or its JSON form as a dict, or as text of at most `limit` bytes."""
    if isinstance(source, kind):
        return source
    if isinstance(source, bytearray):
        source = bytes(source)
    data = parse_json(source, limit) if isinstance(source, str | bytes) else source
    if not isinstance(data, Mapping):
        raise InvalidArgumentError(f"the input must be an object, not {quote(data)}")
    return kind(**read_fields(kind.DESCRIPTOR, data))


def plain_punctuation(text: str) -> str:
    """Mends what a Japanese keyboard or a word processor types between the strings."""
    if text.isascii():
        return text
    return _STRING_OR_REST.sub(
        lambda part: part[1] or unicodedata.normalize("NFKC", part[0]).translate(_CURLY_QUOTES),
        text,
    )


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if after.startswith(("//", "/*", "#")):
        return "remove the comment"
    if after.startswith("```"):
        return "remove the Markdown fence"
    if after.startswith("'"):
        return "use double quotes"
    # Python versions differ in whether they point at the comma or at the bracket.
    if re.match(r",\s*[]}]", "," * before.endswith(",") + after):
        return "remove the comma after the last entry"
    return error.msg.removesuffix(" at")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise InvalidArgumentError(f"the key {quote(key)} is given twice")
        data[key] = value
    return data
