"""Converts between plain values and protobuf messages, matching fields by name."""

import dataclasses
import functools
import json
import typing
from collections.abc import Callable, Iterable, Mapping, MutableSequence
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor
from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from carryover._errors import CarryoverError, invalid
from carryover._proto import rules_pb2

M = TypeVar("M", bound=Message)
T = TypeVar("T")

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def well_formed(text: str) -> str:
    """Replaces lone surrogates, which UTF-8 cannot carry, with U+FFFD."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def clip(text: str, max_bytes: int) -> str:
    """Keeps the whole characters that fit in so many bytes of UTF-8."""
    return well_formed(text[:max_bytes]).encode()[:max_bytes].decode(errors="ignore")


def to_json(value: Any) -> str:
    """Encodes compactly. A lone surrogate becomes an escape, so that it comes back."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.encode(errors="backslashreplace").decode()


def build(kind: type[M], /, **values: Any) -> M:
    """Makes a message from plain values. None leaves a field unset."""
    message = kind()
    _fill(message, values)
    return message


def _fill(message: Message, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        if value is not None:
            try:
                _set(message, message.DESCRIPTOR.fields_by_name[name], value)
            except CarryoverError:
                raise
            except (TypeError, ValueError) as error:
                raise invalid(name, str(error)) from None


def _set(message: Message, field: Any, value: Any) -> None:
    slot = getattr(message, field.name)
    if isinstance(slot, MutableSequence):
        if isinstance(value, str | bytes) or not isinstance(value, Iterable):
            raise TypeError(f"want a list, not {type(value).__name__}")
        for item in value:
            if field.message_type:
                _fill_nested(slot.add(), item)  # type: ignore[attr-defined]
            else:
                slot.append(_scalar(field, item))
    elif field.message_type:
        _fill_nested(slot, value)
    else:
        setattr(message, field.name, _scalar(field, value))


def _fill_nested(message: Message, value: Any) -> None:
    message.SetInParent()
    if isinstance(message, Timestamp) and isinstance(value, datetime):
        message.FromDatetime(value.astimezone(UTC))
    elif isinstance(message, Duration) and isinstance(value, timedelta):
        message.FromTimedelta(value)
    elif type(value).__name__ == message.DESCRIPTOR.name and dataclasses.is_dataclass(value):
        _fill(message, vars(value))
    elif isinstance(value, Message):
        message.CopyFrom(value)
    else:
        name = message.DESCRIPTOR.name
        wanted = {"Timestamp": "datetime", "Duration": "timedelta"}.get(name, name)
        raise TypeError(f"want {wanted}, not {type(value).__name__}")


def _scalar(field: FieldDescriptor, value: Any) -> Any:
    if field.enum_type:
        numbers = enum_numbers(field.enum_type)
        if value not in numbers:
            raise ValueError(f"want one of {', '.join(numbers)}, not {value!r}")
        return numbers[value]
    if field.type != FieldDescriptor.TYPE_STRING:
        return value
    rules = _rules(field)
    if rules.json:
        return to_json(value)
    if isinstance(value, datetime):
        return (value if value.tzinfo else value.astimezone()).isoformat()
    if not isinstance(value, str):
        raise TypeError(f"want str, not {type(value).__name__}")
    return _identifier(value) if rules.id else well_formed(value)


def _identifier(text: str) -> str:
    # Mending one could make two users the same.
    if well_formed(text) != text:
        raise ValueError("an id must not hold a lone surrogate")
    return text


@functools.cache
def _rules(field: Any) -> Any:
    return field.GetOptions().Extensions[rules_pb2.rules]


@functools.cache
def enum_numbers(enum: EnumDescriptor) -> dict[str, int]:
    """Names an enum's values in lower case and without their prefix: TIER_EPISODIC is "episodic"."""
    unspecified, *values = enum.values
    prefix = unspecified.name.removesuffix("UNSPECIFIED")
    return {value.name.removeprefix(prefix).lower(): value.number for value in values}


def read(kind: type[T], message: Message) -> T:
    """Makes a dataclass from the fields of a message that have the same names."""
    return _reader(kind, type(message))(message)  # type: ignore[no-any-return, arg-type]


@functools.cache
def _reader(kind: type, message_kind: type[Message]) -> Callable[[Message], Any]:
    """A recall's answer has hundreds of fields, so this visits only those that are set, and skips __init__."""
    blank = message_kind()
    unset: dict[str, Any] = {}
    converters: dict[Any, tuple[str, Callable[[Any], Any] | None]] = {}
    for wanted in dataclasses.fields(kind):
        field, slot = blank.DESCRIPTOR.fields_by_name[wanted.name], getattr(blank, wanted.name)
        convert = _converter(field, next(iter(typing.get_args(wanted.type)), wanted.type))
        if isinstance(slot, MutableSequence):
            unset[field.name], convert = (), _each(convert)
        else:
            unset[field.name] = None if field.has_presence else convert(slot) if convert else slot
        converters[field] = field.name, convert

    def read_message(message: Message) -> Any:
        result: Any = object.__new__(kind)
        values = result.__dict__
        values.update(unset)
        for field, value in message.ListFields():
            if field in converters:
                name, convert = converters[field]
                values[name] = convert(value) if convert else value
        return result

    return read_message


def _each(convert: Callable[[Any], Any] | None) -> Callable[[Any], Any]:
    # Iterating over a repeated field ends in an IndexError, which takes longer than the slice.
    return (lambda values: tuple(map(convert, values[:]))) if convert else lambda values: tuple(values[:])


def _converter(field: Any, wanted: Any) -> Callable[[Any], Any] | None:
    """Returns None for a value that needs no converting."""
    if field.enum_type:
        return {number: name for name, number in enum_numbers(field.enum_type).items()}.get
    if wanted is datetime:
        if field.message_type:
            return lambda stamp: _EPOCH + _span(stamp)
        return lambda text: datetime.fromisoformat(text) if text else None
    if wanted is timedelta:
        return _span
    if wanted is Any:
        return lambda text: json.loads(text) if text else None
    if field.message_type:
        return functools.partial(read, wanted)
    return None


def _span(value: Duration | Timestamp) -> timedelta:
    return timedelta(0, value.seconds, int(value.nanos / 1000))
