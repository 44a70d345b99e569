"""Fetching several querysets with one SQL statement, which is compiled only once.

On a busy page, Django spends far longer building a small query than the database spends answering
it. A batch is built at most once, and takes the values that differ by request as parameters.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet

M = TypeVar("M", bound=Model)


class Parameter(Expression):
    """Stands in a queryset for the value that is passed to `Batch.fetch` under this name."""

    def __init__(self, name: str, output_field: "Field[Any, Any]") -> None:
        super().__init__(output_field)
        self.name = name

    def as_sql(self, compiler: object, connection: object) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class Rows:
    """What a batch fetched. `rows[Draft]` lists each draft once, in order of primary key."""

    def __init__(self, instances: Iterator[Model]) -> None:
        self._by_model: defaultdict[type[Model], dict[Any, Model]] = defaultdict(dict)
        for instance in instances:
            self._by_model[type(instance)][instance.pk] = instance

    def __getitem__(self, model: type[M]) -> list[M]:
        found = self._by_model[model]
        return [cast(M, found[key]) for key in sorted(found)]


class Batch:
    """The querysets may filter, slice and defer, but may not use `select_related` or `annotate`."""

    def __init__(self, *querysets: QuerySet[Any]) -> None:
        self._querysets = querysets

    def fetch(self, **values: object) -> Rows:
        return Rows(self._parts[row[0]].instance(row) for row in self._statement.rows(values))

    @cached_property
    def _parts(self) -> list["_Part"]:
        parts: list[_Part] = []
        for queryset in self._querysets:
            parts.append(_Part(queryset, start=parts[-1].end if parts else 1))
        return parts

    @cached_property
    def _statement(self) -> "_Statement":
        return _Statement(self._union(), (v for part in self._parts for v in part.parameters))

    def _union(self) -> str:
        """A result row holds a part's number, that part's columns, and NULL in all the others.

        The first SELECT finds nothing. It is there to give PostgreSQL the type of each column.
        """
        types = [f"CAST(NULL AS {kind})" for part in self._parts for kind in part.types]
        selects = [f"SELECT 0, {', '.join(types)} WHERE 0 = 1"]
        for number, part in enumerate(self._parts):
            columns = ["NULL"] * len(types)
            columns[part.start - 1 : part.end - 1] = ["part.*"]
            selects.append(f"SELECT {number}, {', '.join(columns)} FROM ({part.sql}) part")
        return " UNION ALL ".join(selects)


class Sums:
    """The total of each queryset, which selects one column with `values(amount=...)`."""

    def __init__(self, *querysets: QuerySet[Any, Any]) -> None:
        self._querysets = querysets

    def fetch(self, **values: object) -> Sequence[float]:
        return self._statement.rows(values)[0]

    @cached_property
    def _statement(self) -> "_Statement":
        parts = [rows.query.sql_with_params() for rows in self._querysets]
        sums = (f"(SELECT COALESCE(SUM(amount), 0) FROM ({sql}) part)" for sql, _ in parts)
        return _Statement(f"SELECT {', '.join(sums)}", (v for _, values in parts for v in values))


class _Statement:
    """SQL with a `%s` for each of `values`, some of which are a `Parameter`."""

    def __init__(self, sql: str, values: Iterable[Any]) -> None:
        self._constants: dict[str, Any] = {}
        self._fields: dict[str, Field[Any, Any]] = {}
        names = []
        for number, value in enumerate(values):
            if isinstance(value, Parameter):
                self._fields[name := value.name] = value.output_field
            else:
                self._constants[name := f"constant_{number}"] = value
            names.append(f"%({name})s")
        # With named placeholders, a value is prepared once, and SQLite's SQL needs no scanning.
        self._sql = sql.replace("%%", "%%%%") % tuple(names)

    def rows(self, values: Mapping[str, object]) -> Sequence[Sequence[Any]]:
        database = connections[DEFAULT_DB_ALIAS]
        bound = {
            name: field.get_db_prep_value(values[name], database)
            for name, field in self._fields.items()
        }
        with database.cursor() as cursor:
            cursor.execute(self._sql, self._constants | bound)
            return list(cursor.fetchall())


class _Part:
    """One queryset's SQL, and how to turn its columns of a result row into a model instance."""

    def __init__(self, queryset: QuerySet[Any], start: int) -> None:
        self._model: type[Model] = queryset.model
        self._compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self._compiler.as_sql()
        columns = [column for column, _, _ in self._compiler.select]
        self.start, self.end = start, start + len(columns)
        self.types = [column.target.db_type(connections[DEFAULT_DB_ALIAS]) for column in columns]
        self._names = [column.target.attname for column in columns]
        self._converters = self._compiler.get_converters(columns)

    def instance(self, row: Sequence[Any]) -> Model:
        columns = row[self.start : self.end]
        (values,) = self._compiler.apply_converters([columns], self._converters)
        return self._model.from_db(DEFAULT_DB_ALIAS, self._names, values)
