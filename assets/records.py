"""Typed records: the elements of numpy structured arrays, declared as classes so that mypy checks their fields.

Declare a record once, one field to a line. Its numpy type is derived from the class, as `Puddle.dtype`:

    class Puddle(TypedRecord):
        depth_m: float  # `float`, `int` and `bool` are float64, int64 and bool
        mud: Float32  # or Int32, Int16, UInt16, UInt8, or Annotated[int, np.int8] and the like
        centre: Point  # another record
        ripples: Annotated[Array[Ripple], 4]  # a fixed row of records
        heights_m: Annotated[Array[float], 16]  # or of numbers

    puddles = zeros(Puddle, 10)  # Array[Puddle]
    field = zeros_2d(Puddle, 10, 20)  # Array[Array[Puddle]]; `field[row, column]` is a Puddle and `field[row]` a row
    loaded = typed(Puddle, np.concatenate([puddles, puddles]))  # for an array that numpy made

    @kernel
    def drain(puddles: Array[Puddle]) -> None:
        puddles[0].ripples[1].size_m = 0.0  # checked, field by field

The classes exist for the type checker and are never instantiated. At run time an `Array` is a plain `np.ndarray` and
a record is an `np.record`, so `puddles["depth_m"]`, slices, masks and numpy's functions all work and type-check.
Fields keep their order, a base class's first, and are aligned as in a C struct. `LaneRecord` is the
kind that is stored field by field.
"""

from collections.abc import Iterator
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Generic,
    TypeAlias,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

import numpy as np

Float32: TypeAlias = Annotated[float, np.float32]
Int32: TypeAlias = Annotated[int, np.int32]
Int16: TypeAlias = Annotated[int, np.int16]
UInt16: TypeAlias = Annotated[int, np.uint16]
UInt8: TypeAlias = Annotated[int, np.uint8]

Index: TypeAlias = int | np.integer
T = TypeVar("T")
Element = TypeVar("Element", covariant=True)

_SCALARS = {float: np.float64, int: np.int64, bool: np.bool_}


class Array(np.ndarray, Generic[Element]):
    """In annotations, a numpy array whose elements have a known type. Nest it for more dimensions."""

    if TYPE_CHECKING:

        @overload  # type: ignore[override]
        def __getitem__(self, key: Index, /) -> Element: ...
        @overload
        def __getitem__(self: "Array[Array[T]]", key: tuple[Index, Index], /) -> T: ...
        @overload
        def __getitem__(self: "Array[Array[Array[T]]]", key: tuple[Index, Index, Index], /) -> T: ...
        @overload
        def __getitem__(self, key: str | list[str], /) -> np.ndarray: ...
        @overload
        def __getitem__(self, key: slice | list[int] | np.ndarray, /) -> "Array[Element]": ...
        @overload
        def __getitem__(self, key: tuple[Any, ...], /) -> Any: ...
        def __getitem__(self, key: Any, /) -> Any: ...

        def __iter__(self) -> Iterator[Element]: ...  # type: ignore[override]


def record(fields: list[tuple[Any, ...]]) -> np.dtype:
    """An aligned structured type whose fields are attributes of its elements."""
    return np.dtype((np.record, np.dtype(fields, align=True)))


class TypedRecord:
    """The base of every record's declaration."""

    dtype: ClassVar[np.dtype]

    def __init_subclass__(cls) -> None:
        cls.dtype = cls._lay_out(_fields(cls))

    @staticmethod
    def _lay_out(fields: list[tuple[str, Any]]) -> np.dtype:
        return record(fields)

    if TYPE_CHECKING:  # what an `np.record` offers beside its fields

        def __getitem__(self, field: str) -> Any: ...
        def __setitem__(self, field: str, value: Any) -> None: ...
        def item(self) -> tuple[Any, ...]: ...


R = TypeVar("R", bound=TypedRecord)


def zeros(kind: type[R], count: int) -> Array[R]:
    return cast(Array[R], np.zeros(count, kind.dtype))


def zeros_2d(kind: type[R], rows: int, columns: int) -> Array[Array[R]]:
    return cast(Array[Array[R]], np.zeros((rows, columns), kind.dtype))


def typed(kind: type[R], array: np.ndarray) -> Array[R]:
    """The same one-dimensional array, known to hold records of `kind`."""
    if array.dtype != kind.dtype:
        raise TypeError(f"expected an array of {kind.__name__}, not of {array.dtype}")
    return cast(Array[R], array)


def _fields(declaration: type) -> list[tuple[str, Any]]:
    hints = get_type_hints(declaration, include_extras=True)
    return [(name, _field_type(hint)) for name, hint in hints.items() if get_origin(hint) is not ClassVar]


def _field_type(hint: Any) -> np.dtype:
    if get_origin(hint) is Annotated:
        base, detail = get_args(hint)
        if get_origin(base) is Array:  # the detail is the row's length
            return np.dtype((_field_type(get_args(base)[0]), detail))
        return np.dtype(detail) if isinstance(detail, type) else _field_type(base)
    if hint in _SCALARS:
        return np.dtype(_SCALARS[hint])
    if not isinstance(hint, type) or not (fields := _fields(hint)):
        raise TypeError(f"a record's field is a number, a record or a row of a fixed length, not {hint}")
    return hint.dtype if issubclass(hint, TypedRecord) else record(fields)
