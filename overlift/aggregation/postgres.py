"""PostgreSQL, in one read-only transaction. No message holds any of the connection string's secrets."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.errors import TooManyColumns
from sqlglot import exp

from overlift.aggregation.engine import Rows, Step, first_line, one_query, table_or_query, translate
from overlift.errors import Refusal

CONNECT_SECONDS = 10
# Backslashes in names must stay as they are; and compiling so wide a query takes longer than it saves.
SESSION = {"standard_conforming_strings": "on", "jit": "off"}


class Postgres:
    dialect = "postgres"

    def __init__(self, connection: psycopg.Connection) -> None:
        self._connection = connection

    def open(self, source: str) -> exp.Query:
        return table_or_query(source, self.dialect)

    def types(self, select: exp.Query) -> list[tuple[str, str]]:
        empty = exp.select("*").from_(select.subquery("source")).limit(0)
        return [(each.name, each.type_display) for each in self._run(translate(empty, self.dialect)).description or []]

    def fetch(self, steps: Sequence[Step], select: exp.Query) -> Rows:
        cursor = self._run(one_query(steps, select, self.dialect))
        return [column.name for column in cursor.description or []], cursor.fetchall()

    def _run(self, query: str) -> psycopg.Cursor:
        # As text, numbers and dates would follow the server's settings.
        return self._connection.execute(query.encode(), binary=True)


@contextmanager
def connect(address: str | None) -> Iterator[Postgres]:
    if not address:
        raise Refusal("Give the connection string with --address, as in postgresql://user@host/database.")
    given = _parse(address)
    try:
        timeout = given.get("connect_timeout", CONNECT_SECONDS)
        with closing(psycopg.connect(address, connect_timeout=timeout, client_encoding="utf8")) as connection:
            connection.read_only = True
            connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
            for setting in SESSION.items():
                connection.execute("select set_config(%s, %s, true)", setting)
            yield Postgres(connection)
    except psycopg.Error as error:
        message = str(error.diag.message_primary or error)
        for secret in filter(None, (given.get("password"), given.get("sslpassword"))):
            message = message.replace(secret, "***")
        hint = " Aggregate fewer metrics at a time, with --metric." if isinstance(error, TooManyColumns) else ""
        raise Refusal(f"PostgreSQL: {first_line(message)}{hint}") from None


def _parse(address: str) -> dict[str, str]:
    """The driver's own errors quote the string. A bare @ or / in a password spills it into the parts that follow."""
    try:
        given = {name: str(value) for name, value in conninfo_to_dict(address).items()}
    except (psycopg.Error, UnicodeError):
        given = None
    if (
        given is None
        or given.get("port", "").strip("0123456789,")
        or ("://" in address and "@" in given.get("host", "") + given.get("dbname", ""))
    ):
        raise Refusal(
            "--address is not a PostgreSQL connection string. Write postgresql://user@host:5432/database, "
            "and put the password in PGPASSWORD or ~/.pgpass."
        )
    return given
