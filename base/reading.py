"""Turns what people write, as JSON or dicts, into messages. Every path reads input through here.

`json_format.ParseDict` refuses names in another case and short enum names, lets a field given twice
pass, sets no limits, and leaves the path out of most errors.
"""

import json
import math
import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from numbers import Number
from typing import Any, TypeVar

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from facedown.base.errors import InvalidArgumentError
from facedown.base.text import fold, fold_name, quote, suggest

_Message = TypeVar("_Message", bound=Message)

MAX_MESSAGE_BYTES = 65_536
NOT_TEXT = "the input is not text: save it as UTF-8 or UTF-16"
_LONGEST_LIST = 1024
_LONGEST_TEXT = 1024
_STRING_OR_REST = re.compile(r'("(?:\\.|[^"\\])*"?)|[^"]+', re.DOTALL)
_CURLY_QUOTES = str.maketrans("“”", '""')
_INTEGER_RANGES = {
    FieldDescriptor.CPPTYPE_INT32: range(-(2**31), 2**31),
    FieldDescriptor.CPPTYPE_INT64: range(-(2**63), 2**63),
    FieldDescriptor.CPPTYPE_UINT32: range(2**32),
    FieldDescriptor.CPPTYPE_UINT64: range(2**64),
}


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
        return json.loads(_plain_punctuation(text), object_pairs_hook=_unique_keys)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InvalidArgumentError(f"the input is not JSON: {_cause(error)} at {where}") from None
    except RecursionError:
        raise InvalidArgumentError("the input is nested too deeply") from None
    except InvalidArgumentError:
        raise
    except ValueError:
        raise InvalidArgumentError("the input holds a number that is too long") from None


def read_message(source: object, kind: type[_Message]) -> _Message:
    """Takes the message itself, or its JSON form as a dict, text or bytes."""
    if isinstance(source, kind):
        return source
    if isinstance(source, bytearray):
        source = bytes(source)
    message = kind()
    _fill(message, parse_json(source) if isinstance(source, str | bytes) else source, "")
    return message


def _plain_punctuation(text: str) -> str:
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


@cache
def _fields(descriptor: Any) -> dict[str, Any]:
    return {
        name: field
        for field in descriptor.fields
        for name in (field.json_name, field.name, fold_name(field.name))
    }


def _find_field(message: Message, key: object, prefix: str) -> Any:
    fields = _fields(message.DESCRIPTOR)
    if not isinstance(key, str):
        raise InvalidArgumentError(f"has the key {quote(key)}, which is not text", prefix[:-1])
    field = fields.get(key) or fields.get(fold_name(key[:_LONGEST_TEXT]))
    if field is None:
        hint = suggest(key, [field.json_name for field in message.DESCRIPTOR.fields])
        raise InvalidArgumentError(f"is not a known field: {hint}", prefix + quote(key).strip("'"))
    return field


def _fill(message: Message, data: object, path: str) -> None:
    message.SetInParent()
    if isinstance(data, type(message)):
        message.CopyFrom(data)
        return
    if not isinstance(data, Mapping):
        subject = "" if path else "the input "
        raise InvalidArgumentError(f"{subject}must be an object, not {quote(data)}", path)
    prefix = f"{path}." if path else ""
    given: dict[object, str] = {}
    for key, value in data.items():
        field = _find_field(message, key, prefix)
        if value is None:
            continue
        name, choice = field.json_name, field.containing_oneof or field
        if choice in given:
            clash = "is given twice" if given[choice] == name else f"clashes with {given[choice]}"
            raise InvalidArgumentError(f"{clash}: give one only", prefix + name)
        given[choice] = name
        _set(message, field, value, prefix + name)


def _set(message: Message, field: Any, value: object, path: str) -> None:
    target = getattr(message, field.name)
    if field.message_type and field.message_type.GetOptions().map_entry:
        if not isinstance(value, Mapping) or len(value) > _LONGEST_LIST:
            raise InvalidArgumentError(f"must be a short object, not {quote(value)}", path)
        key_field, value_field = field.message_type.fields
        for key, item in value.items():
            entry = path + "." + quote(key).strip("'")
            target[_scalar(key_field, key, path)] = _scalar(value_field, item, entry)
    elif field.is_repeated:
        if not isinstance(value, list | tuple):
            raise InvalidArgumentError(f"must be a list, not {quote(value)}", path)
        if len(value) > _LONGEST_LIST:
            raise InvalidArgumentError(f"has more than {_LONGEST_LIST} entries", path)
        for index, item in enumerate(value):
            if field.message_type:
                _fill(target.add(), item, f"{path}[{index}]")
            else:
                target.append(_scalar(field, item, f"{path}[{index}]"))
    elif field.message_type:
        _fill(target, value, path)
    else:
        setattr(message, field.name, _scalar(field, value, path))


def _scalar(field: Any, value: object, path: str) -> object:
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        raise InvalidArgumentError(f"is longer than {_LONGEST_TEXT} characters", path)
    if field.cpp_type == FieldDescriptor.CPPTYPE_STRING:
        if not isinstance(value, str) or value.encode(errors="replace").decode() != value:
            raise InvalidArgumentError(f"must be text, not {quote(value)}", path)
        return value
    if field.cpp_type == FieldDescriptor.CPPTYPE_BOOL:
        if not isinstance(value, bool):
            raise InvalidArgumentError(f"must be true or false, not {quote(value)}", path)
        return value
    if field.enum_type:
        return _enum(field.enum_type, value, path)
    number = _number(value, path)
    if (allowed := _INTEGER_RANGES.get(field.cpp_type)) is None:
        return float(number)
    if number != int(number):
        raise InvalidArgumentError(f"must be a whole number, not {quote(value)}", path)
    if int(number) not in allowed:
        raise InvalidArgumentError(f"is out of range: {quote(value)}", path)
    return int(number)


def _number(value: Any, path: str) -> int | float:
    try:
        if isinstance(value, str):
            text = fold(value)
            number = int(text) if text.lstrip("+-").isdigit() else float(text)
        else:
            number = int(value) if hasattr(value, "__index__") else float(value)
        is_number = isinstance(value, str | Number) and not isinstance(value, bool)
        if is_number and math.isfinite(number):
            return number
    except (ValueError, TypeError, OverflowError):
        pass
    raise InvalidArgumentError(f"must be a number, not {quote(value)}", path)


def _enum(enum: Any, value: object, path: str) -> int:
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    for choice in enum.values:
        spellings = (fold_name(choice.name), fold_name(choice.name.removeprefix(prefix)))
        if (
            fold_name(value) in spellings
            if isinstance(value, str)
            else (type(value) is int and value == choice.number)
        ):
            return int(choice.number)
    names = ", ".join(choice.name.removeprefix(prefix).lower() for choice in enum.values[1:])
    raise InvalidArgumentError(f"must be one of {names}, not {quote(value)}", path)
