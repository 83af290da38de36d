"""Gives a result's JSON the attributes that `results` declares."""

from __future__ import annotations

import json
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, get_args, get_origin, get_type_hints


class Word(str, Enum):
    """Equal to the string that results spell it as."""

    def __str__(self) -> str:
        return str(self.value)

    @classmethod
    def _missing_(cls, value: object) -> Word:
        # A later server may have more of them.
        word = str.__new__(cls, value)
        word._name_, word._value_ = str(value).upper(), value
        return word


class Record:
    """Reads as attributes, or by key as the JSON that the server sent."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    def to_dict(self) -> dict[str, Any]:
        return self._data

    def to_json(self) -> str:
        return json.dumps(self._data, ensure_ascii=False)

    def __getitem__(self, name: str) -> Any:
        return self._data[name]

    def __contains__(self, name: str) -> bool:
        return name in self._data

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._data == other._data

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._data})"

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *get_type_hints(type(self))]

    # Hidden, or a type checker would accept every misspelt name.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            kind = _fields(type(self)).get(name)
            if kind is None:
                raise AttributeError(f"{type(self).__name__} has no field {name}")
            return _read(kind, self._data.get(name))


class Outcome(Record):
    """A whole result. It is true only when it passed, so `assert verify(...)` can fail."""

    def __bool__(self) -> bool:
        return self._data.get("passed") is True

    def __repr__(self) -> str:
        names = ("status", "verdict", "passed", "coverage", "counts", "run_id")
        shown = (f"{name}={self._data[name]}" for name in names if name in self._data)
        return f"{type(self).__name__}({', '.join(shown)})"


@cache
def _fields(record: type) -> dict[str, Any]:
    return get_type_hints(record)


def _read(kind: Any, value: Any) -> Any:
    if get_origin(kind) is list:
        return [_read(get_args(kind)[0], item) for item in value or []]
    if value is None:
        return None
    if isinstance(kind, UnionType):
        return _read(next(own for own in get_args(kind) if own is not NoneType), value)
    is_declared = get_origin(kind) is None and issubclass(kind, Record | Word)
    return kind(value) if is_declared else value
