"""Each database's column types: which to make for DuckDB's, and which values a column can keep."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import sqlalchemy as sa
from sqlalchemy.dialects import mysql, postgresql

SqlType = sa.types.TypeEngine[Any]

_MICROSECOND_PLACES = 6
_DIGITS_OF_WIDE_INTEGERS = {"UBIGINT": 20, "HUGEINT": 39, "UHUGEINT": 39}
_TIMESTAMPS = ["TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"]
ZONED = "TIMESTAMP WITH TIME ZONE"
_NEAREST: dict[str, SqlType] = {
    "BOOLEAN": sa.Boolean(),
    **dict.fromkeys(["TINYINT", "UTINYINT", "SMALLINT"], sa.SmallInteger()),
    **dict.fromkeys(["USMALLINT", "INTEGER"], sa.Integer()),
    **dict.fromkeys(["UINTEGER", "BIGINT"], sa.BigInteger()),
    **dict.fromkeys(["FLOAT", "DOUBLE"], sa.Double()),
    **dict.fromkeys(_TIMESTAMPS, sa.DateTime()),
    ZONED: sa.DateTime(timezone=True),
    "DATE": sa.Date(),
    "TIME": sa.Time(),
    "BLOB": sa.LargeBinary(),
    "JSON": sa.JSON(),
    "VARCHAR": sa.Text(),
}
# The first that matches: some of these types are subclasses of later ones.
_HOLDS: dict[type[SqlType], str] = {
    sa.Boolean: "BOOLEAN",
    sa.Integer: "BIGINT",
    sa.Float: "DOUBLE",
    sa.Numeric: "DECIMAL",
    sa.DateTime: "TIMESTAMP",
    sa.Date: "DATE",
    sa.Time: "TIME",
    sa.JSON: "JSON",
    sa.String: "VARCHAR",
    sa.LargeBinary: "BLOB",
}


@dataclass(frozen=True)
class Room:
    """What a column can hold, as far as the database would change anything else without a word."""

    type: str
    """The nearest DuckDB type. DECIMAL stands for any number in digits, and LIST for an array."""
    places: int | None = None
    """The most digits after the point, of a number or of the seconds."""
    length: int | None = None
    is_padded: bool = False
    members: tuple[object, ...] = ()
    """The only values that it takes, if there is such a list."""
    is_zoned: bool = False
    element: "Room | None" = None


def is_nested(kind: str) -> bool:
    return kind.endswith("]") or kind.startswith(("STRUCT", "MAP"))


class ColumnTypes:
    """Standard SQL's."""

    has_infinity: ClassVar[bool] = False
    has_nan: ClassVar[bool] = False
    has_nul_character: ClassVar[bool] = True
    has_strict_json: ClassVar[bool] = True
    """Which has no Infinity or NaN."""
    has_all_dates: ClassVar[bool] = False
    """Beyond the years 1 to 9999. Python lacks those, so dates are then sent as text."""
    has_decimals: ClassVar[bool] = True
    """Otherwise a number is stored as a 64-bit integer or a double."""
    nearest: ClassVar[dict[str, SqlType]] = _NEAREST

    def options_for(self, kind: str) -> list[SqlType]:
        """The types for a new column of this DuckDB type, best first."""
        if is_nested(kind):
            return [self.nearest["JSON"]]
        if kind in _DIGITS_OF_WIDE_INTEGERS:
            return [sa.BigInteger(), sa.Numeric(_DIGITS_OF_WIDE_INTEGERS[kind], 0)]
        if kind.startswith("DECIMAL"):
            precision, scale = map(int, kind.removeprefix("DECIMAL").strip("()").split(","))
            return [sa.Numeric(precision, scale)]
        return [self.nearest.get(kind, self.nearest["VARCHAR"])]

    def room_in(self, column: SqlType) -> Room | None:
        """None for a type that only the database can judge, such as PostgreSQL's inet."""
        if isinstance(column, sa.Enum):
            return Room("VARCHAR", members=tuple(column.enums))
        match next((held for kind, held in _HOLDS.items() if isinstance(column, kind)), None):
            case None:
                return None
            case "DECIMAL" | "DOUBLE" as held:
                return Room(held, places=getattr(column, "scale", None))
            case "VARCHAR":
                is_padded = isinstance(column, sa.CHAR | sa.NCHAR)
                return Room("VARCHAR", length=getattr(column, "length", None), is_padded=is_padded)
            case held:
                return Room(held)


class SqliteTypes(ColumnTypes):
    has_infinity = has_all_dates = True
    has_decimals = has_strict_json = False

    def options_for(self, kind: str) -> list[SqlType]:
        if kind in _DIGITS_OF_WIDE_INTEGERS:
            return [sa.BigInteger(), sa.Text()]
        options = super().options_for(kind)
        return [*options, sa.Text()] if kind.startswith("DECIMAL") else options

    def room_in(self, column: SqlType) -> Room | None:
        """Lengths and scales are not enforced."""
        room = super().room_in(column)
        return room and Room(room.type)


class PostgresTypes(ColumnTypes):
    has_infinity = has_nan = has_all_dates = True
    has_nul_character = False
    nearest: ClassVar = {**_NEAREST, "JSON": postgresql.JSONB(), "UUID": sa.Uuid()}

    def options_for(self, kind: str) -> list[SqlType]:
        element = kind.rpartition("[")[0]
        if kind.endswith("]") and not is_nested(element):
            return [sa.ARRAY(each) for each in self.options_for(element)]
        return super().options_for(kind)

    def room_in(self, column: SqlType) -> Room | None:
        if isinstance(column, postgresql.DOMAIN):
            return self.room_in(column.data_type)
        if isinstance(column, sa.ARRAY):
            return Room("LIST", element=self.room_in(column.item_type) or Room("VARCHAR"))
        if isinstance(column, sa.REAL):
            return Room("FLOAT")
        if isinstance(column, sa.Time) and column.timezone:
            return None
        room = super().room_in(column)
        if room and isinstance(column, sa.DateTime | sa.Time):
            places = getattr(column, "precision", None)
            return replace(room, places=places, is_zoned=column.timezone)
        return room


class MariaDBTypes(ColumnTypes):
    nearest: ClassVar = {
        **_NEAREST,
        **dict.fromkeys([*_TIMESTAMPS, ZONED], mysql.DATETIME(fsp=_MICROSECOND_PLACES)),
        "TIME": mysql.TIME(fsp=_MICROSECOND_PLACES),
        "BLOB": mysql.LONGBLOB(),
        "VARCHAR": mysql.LONGTEXT(),
    }

    def room_in(self, column: SqlType) -> Room | None:
        if isinstance(column, mysql.YEAR):
            return Room("BIGINT", members=tuple(range(1901, 2156)))
        if isinstance(column, mysql.FLOAT):
            return Room("FLOAT", places=column.scale)
        if isinstance(column, mysql.BIGINT) and column.unsigned:
            return Room("UBIGINT")
        if isinstance(column, sa.BINARY):
            return Room("BLOB", length=column.length, is_padded=True)
        if isinstance(column, sa.VARBINARY | mysql.TINYBLOB | mysql.MEDIUMBLOB | mysql.LONGBLOB):
            return Room("BLOB")
        room = super().room_in(column)
        if room and isinstance(column, sa.DateTime | sa.Time):
            return replace(room, places=getattr(column, "fsp", None) or 0)
        return room
