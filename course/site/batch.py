"""Fetching several querysets with one SQL statement, which is compiled only once.

On a busy page, Django spends far longer building a small query than the database spends answering
it. A batch is built at most once, and takes the values that differ by request as parameters.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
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
        sql, parameters = self._statement
        database = connections[DEFAULT_DB_ALIAS]
        bound = [
            p.output_field.get_db_prep_value(values[p.name], database)
            if isinstance(p, Parameter)
            else p
            for p in parameters
        ]
        with database.cursor() as cursor:
            cursor.execute(sql, bound)
            return Rows(self._instances(cursor.fetchall()))

    @cached_property
    def _parts(self) -> list["_Part"]:
        return [_Part(queryset) for queryset in self._querysets]

    @cached_property
    def _starts(self) -> list[int]:
        """Where each part's columns begin in a result row."""
        return list(accumulate((len(part.names) for part in self._parts), initial=1))

    @cached_property
    def _statement(self) -> tuple[str, list[Any]]:
        """Each result row holds a part's number, that part's columns, and NULL in all the others.

        A UNION would be shorter, but PostgreSQL would need a cast for every column of every part.
        """
        numbers = " UNION ALL ".join(f"SELECT {n} AS number" for n in range(len(self._parts)))
        joins = " ".join(
            f"LEFT JOIN ({part.sql}) part_{n} ON parts.number = {n}"
            for n, part in enumerate(self._parts)
        )
        parameters = [parameter for part in self._parts for parameter in part.parameters]
        return f"SELECT * FROM ({numbers}) parts {joins}", parameters

    def _instances(self, rows: Sequence[Sequence[Any]]) -> Iterator[Model]:
        for row in rows:
            part, start = self._parts[row[0]], self._starts[row[0]]
            columns = row[start : start + len(part.names)]
            if columns.count(None) < len(columns):  # A part with no rows gives one row of NULLs.
                yield part.instance(columns)


class _Part:
    """One queryset's SQL, and how to turn its columns into a model instance."""

    def __init__(self, queryset: QuerySet[Any]) -> None:
        self._model: type[Model] = queryset.model
        self._compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self._compiler.as_sql()
        columns = [column for column, _, _ in self._compiler.select]
        self.names = [column.target.attname for column in columns]
        self._converters = self._compiler.get_converters(columns)

    def instance(self, columns: Sequence[Any]) -> Model:
        (values,) = self._compiler.apply_converters([columns], self._converters)
        return self._model.from_db(DEFAULT_DB_ALIAS, self.names, values)
