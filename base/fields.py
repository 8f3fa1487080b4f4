"""Checks JSON data against a message's fields, and gives the arguments that build the message.

`json_format.ParseDict` refuses names in another case and short enum names, lets a field given twice
pass, sets no limits, and leaves the path out of most errors. Here a path is put together only as an
error travels outwards, so that a long log costs little.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from numbers import Number
from typing import Any, NamedTuple

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.struct_pb2 import NULL_VALUE, ListValue, Struct, Value

from facedown.base.text import fold, fold_name, quote, suggest
from facedown.errors import InvalidArgumentError

_Reader = Callable[[Any], Any]

_LONGEST_LIST = 1024
_LONGEST_MESSAGE_LIST = 20_000
_LONGEST_TEXT = 1024
# Of free-form data, which is a `Struct`, a `ListValue` or a `Value`.
_DEEPEST_NESTING = 8
_MOST_VALUES = 4096
_INTEGER_RANGES = {
    FieldDescriptor.CPPTYPE_INT32: range(-(2**31), 2**31),
    FieldDescriptor.CPPTYPE_INT64: range(-(2**63), 2**63),
    FieldDescriptor.CPPTYPE_UINT32: range(2**32),
    FieldDescriptor.CPPTYPE_UINT64: range(2**64),
}
_EXACT_AS_FLOAT = range(-(2**53), 2**53 + 1)
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class _Field(NamedTuple):
    name: str
    json_name: str
    choice: str
    """The name of its `oneof`, or its own."""
    read: _Reader


def read_fields(descriptor: Any, data: Any) -> Any:
    """The keyword arguments for such a message, or `data` itself if it is one already."""
    if type(data) is not dict:
        if getattr(type(data), "DESCRIPTOR", None) is descriptor:
            return data
        _require_object(data)
    fields = _fields(descriptor)
    arguments: dict[str, Any] = {}
    given: dict[str, str] = {}
    for key, value in data.items():
        name, json_name, choice, read = fields.get(key) or _find_field(descriptor, key)
        if value is None:
            continue
        if choice in given:
            other = given[choice]
            clash = "is given twice" if other == json_name else f"clashes with {other}"
            raise InvalidArgumentError(f"{clash}: give one only", json_name)
        given[choice] = json_name
        try:
            arguments[name] = read(value)
        except InvalidArgumentError as error:
            raise _inside(json_name, error) from None
    return arguments


@cache
def _fields(descriptor: Any) -> dict[str, _Field]:
    return {
        spelling: _Field(
            field.name, field.json_name, (field.containing_oneof or field).name, _reader(field)
        )
        for field in descriptor.fields
        for spelling in (field.json_name, field.name, fold_name(field.name))
    }


def _find_field(descriptor: Any, key: object) -> _Field:
    if not isinstance(key, str):
        raise InvalidArgumentError(f"has the key {quote(key)}, which is not text")
    if field := _fields(descriptor).get(fold_name(key[:_LONGEST_TEXT])):
        return field
    hint = suggest(key, [field.json_name for field in descriptor.fields])
    raise InvalidArgumentError(f"is not a known field: {hint}", quote(key).strip("'"))


def _inside(step: str, error: InvalidArgumentError) -> InvalidArgumentError:
    joint = "." if error.field and not error.field.startswith("[") else ""
    return InvalidArgumentError(error.reason, step + joint + error.field)


def _reader(field: Any) -> _Reader:
    kind = field.message_type
    if kind and kind.GetOptions().map_entry:
        return partial(_map, *map(_reader, kind.fields))
    read: _Reader
    if kind in (Struct.DESCRIPTOR, ListValue.DESCRIPTOR, Value.DESCRIPTOR):
        read = partial(_free_form, kind)
    elif kind:
        read = partial(read_fields, kind)
    elif field.enum_type:
        read = partial(_enum, field.enum_type)
    elif field.cpp_type in _INTEGER_RANGES:
        read = partial(_integer, _INTEGER_RANGES[field.cpp_type])
    else:
        simple = {FieldDescriptor.CPPTYPE_STRING: _text, FieldDescriptor.CPPTYPE_BOOL: _boolean}
        read = simple.get(field.cpp_type, _float)
    longest = _LONGEST_MESSAGE_LIST if kind else _LONGEST_LIST
    return partial(_list, read, longest) if field.is_repeated else read


def _require_object(value: object) -> None:
    if not isinstance(value, Mapping):
        raise InvalidArgumentError(f"must be an object, not {quote(value)}")


def _map(read_key: _Reader, read: _Reader, value: object) -> dict[Any, Any]:
    if not isinstance(value, Mapping) or len(value) > _LONGEST_LIST:
        raise InvalidArgumentError(f"must be a short object, not {quote(value)}")
    entries = {}
    for typed, item in value.items():
        key = read_key(typed)
        try:
            entries[key] = read(item)
        except InvalidArgumentError as error:
            raise _inside(quote(typed).strip("'"), error) from None
    return entries


def _list(read: _Reader, longest: int, value: object) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise InvalidArgumentError(f"must be a list, not {quote(value)}")
    if len(value) > longest:
        raise InvalidArgumentError(f"has more than {longest} entries")
    items: list[Any] = []
    try:
        for item in value:
            items.append(read(item))
    except InvalidArgumentError as error:
        raise _inside(f"[{len(items)}]", error) from None
    return items


def _free_form(kind: Any, data: object) -> object:
    if getattr(type(data), "DESCRIPTOR", None) is kind:
        return data
    if kind is Struct.DESCRIPTOR:
        _require_object(data)
    elif kind is ListValue.DESCRIPTOR and not isinstance(data, list | tuple):
        raise InvalidArgumentError(f"must be a list, not {quote(data)}")
    value = _value(iter(range(_MOST_VALUES, 0, -1)), 0, data)
    return value if kind is Value.DESCRIPTOR else getattr(value, str(value.WhichOneof("kind")))


def _value(allowance: Iterator[int], depth: int, data: object) -> Value:
    if not next(allowance, 0):
        raise InvalidArgumentError(f"is past the limit of {_MOST_VALUES} values")
    if data is None:
        return Value(null_value=NULL_VALUE)
    if isinstance(data, bool):
        return Value(bool_value=data)
    if isinstance(data, str):
        return Value(string_value=_text(data))
    if isinstance(data, Number):
        number = _number(data)
        exact = _integer(_EXACT_AS_FLOAT, number) if isinstance(number, int) else number
        return Value(number_value=exact)
    if not isinstance(data, Mapping | list | tuple):
        raise InvalidArgumentError(f"must be JSON data, not {quote(data)}")
    if depth == _DEEPEST_NESTING:
        raise InvalidArgumentError(f"is nested more than {_DEEPEST_NESTING} deep")
    read = partial(_value, allowance, depth + 1)
    if isinstance(data, Mapping):
        return Value(struct_value=Struct(fields=_map(_text, read, data)))
    return Value(list_value=ListValue(values=_list(read, _LONGEST_LIST, data)))


def _text(value: object) -> str:
    if isinstance(value, str):
        if len(value) > _LONGEST_TEXT:
            raise InvalidArgumentError(f"is longer than {_LONGEST_TEXT} characters")
        if value.isascii() or value.encode(errors="replace").decode() == value:
            return value
    raise InvalidArgumentError(f"must be text, not {quote(value)}")


def _boolean(value: object) -> bool:
    truth = _TRUTHS.get(fold(_text(value))) if isinstance(value, str) else value
    if not isinstance(truth, bool):
        raise InvalidArgumentError(f"must be true or false, not {quote(value)}")
    return truth


def _integer(allowed: range, value: object) -> int:
    if type(value) is int and value in allowed:
        return value
    number = _number(value)
    if number != int(number):
        raise InvalidArgumentError(f"must be a whole number, not {quote(value)}")
    if int(number) not in allowed:
        raise InvalidArgumentError(f"is out of range: {quote(value)}")
    return int(number)


def _float(value: object) -> float:
    return float(_number(value))


def _number(value: Any) -> int | float:
    text = fold(_text(value)) if isinstance(value, str) else None
    try:
        if text is not None:
            number = int(text) if text.lstrip("+-").isdigit() else float(text)
        else:
            number = int(value) if hasattr(value, "__index__") else float(value)
        is_number = isinstance(value, str | Number) and not isinstance(value, bool)
        if is_number and math.isfinite(number):
            return number
    except (ValueError, TypeError, OverflowError):
        pass
    raise InvalidArgumentError(f"must be a number, not {quote(value)}")


def _enum(enum: Any, value: object) -> int:
    key = fold_name(_text(value)) if isinstance(value, str) else value
    if type(key) in (str, int) and key in _enum_spellings(enum):
        return _enum_spellings(enum)[key]
    names = ", ".join(_short_name(enum, choice).lower() for choice in enum.values[1:])
    raise InvalidArgumentError(f"must be one of {names}, not {quote(value)}")


@cache
def _enum_spellings(enum: Any) -> dict[object, int]:
    return {
        key: choice.number
        for choice in enum.values
        for key in (choice.number, fold_name(choice.name), fold_name(_short_name(enum, choice)))
    }


def _short_name(enum: Any, choice: Any) -> str:
    return str(choice.name.removeprefix(enum.values[0].name.removesuffix("UNSPECIFIED")))
