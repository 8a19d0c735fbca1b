"""Spark, through a master or Spark Connect. No message holds the address's token."""

import glob
import logging
import os
import socket
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from sqlglot import exp

from overlift.aggregation.engine import Rows, Step, first_line, names_files, table_or_query, translate
from overlift.aggregation.spark_files import read_files
from overlift.errors import Refusal
from overlift.inputs.files import File, find_files

CONNECT_SECONDS = 10
USUAL_PORTS = {"spark": 7077, "sc": 15002}
SESSION = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.variable.substitute": "false",  # A name may hold ${...}.
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",  # The folder experiment=007 is not 7.
    "spark.sql.optimizer.canChangeCachedPlanOutputPartitioning": "true",  # Small steps get few tasks.
}
FILES_VIEW = "overlift_files"


class Spark:
    dialect = "spark"

    def __init__(self, session: SparkSession) -> None:
        self._session = session

    def open(self, source: str) -> exp.Query:
        path = Path(source)
        is_here = path.is_dir() or any(glob.iglob(source))  # noqa: PTH207
        file = find_files(path, {})[0] if is_here and names_files(source) else File(path)
        if file.format == "query" or not names_files(source):
            return table_or_query(source, self.dialect)
        place = source if "://" in source else str(path.absolute())
        read_files(self._session, place, file).createOrReplaceTempView(FILES_VIEW)
        return table_or_query(FILES_VIEW, self.dialect)

    def types(self, select: exp.Query) -> list[tuple[str, str]]:
        return list(self._session.sql(translate(select, self.dialect)).dtypes)

    def fetch(self, steps: Sequence[Step], select: exp.Query) -> Rows:
        """Each step is a view. In one query, Spark would work a step out again for each that reads it."""
        kept = []
        try:
            for step in steps:
                rows = self._session.sql(translate(step.select, self.dialect))
                if step.is_kept:
                    kept.append(rows.persist())
                rows.createOrReplaceTempView(step.name)
            result = self._session.sql(translate(select, self.dialect))
            return result.columns, [tuple(row) for row in result.collect()]
        finally:
            for rows in reversed(kept):
                rows.unpersist()


@contextmanager
def connect(address: str | None) -> Iterator[Spark]:
    if not address:
        raise Refusal("Give Spark's address with --address, as in spark://host:7077, sc://host:15002 or local.")
    _knock(address)
    for logger in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
        logging.getLogger(logger).disabled = True  # They print each error again, with its Java stack.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # No data goes through pandas.
    warnings.filterwarnings("ignore", ".RETRIES_EXCEEDED")  # An error follows.
    try:
        session = _start(address)
        try:
            for name, value in SESSION.items():
                session.conf.set(name, value)
            yield Spark(session)
        finally:
            session.stop()
    except (PySparkException, Py4JError) as error:
        raise Refusal(f"Spark: {_explain(error, address)}") from None


def _start(address: str) -> SparkSession:
    if address.startswith("sc://"):
        return _start_remote(address)
    # Java keeps the standard error that it starts with, and would fill it with its log.
    sys.stderr.flush()
    ours = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        return SparkSession.builder.master(address).appName("overlift").getOrCreate()
    finally:
        os.dup2(ours, 2)
        os.close(ours)


def _start_remote(address: str) -> SparkSession:
    """A server that is not Spark Connect fails the first call. Only later calls get the usual long retries."""
    import grpc
    from pyspark.sql.connect.client.retries import DefaultPolicy

    session = SparkSession.builder.remote(address).create()
    usual = session.client.get_retry_policies()
    session.client.set_retry_policies([DefaultPolicy(max_retries=2)])
    try:
        session.conf.get("spark.sql.session.timeZone")
    except PySparkException as error:
        reason = error.__context__.details() if isinstance(error.__context__, grpc.RpcError) else error
        session.release_session_on_close = False
        session.stop()  # PySpark would keep it as the active session, and later calls would wait on it.
        raise Refusal(f"Spark Connect does not answer at that address: {_explain(reason, address)}") from None
    session.client.set_retry_policies(usual)
    return session


def _knock(address: str) -> None:
    """Spark itself retries a wrong address for minutes."""
    try:
        parts = urlsplit(address)
        if parts.scheme not in USUAL_PORTS or "," in parts.netloc:
            return
        place = parts.hostname, parts.port or USUAL_PORTS[parts.scheme]
        if not parts.hostname:
            raise ValueError
    except ValueError:
        raise Refusal("--address is not Spark's. Write spark://host:7077 or sc://host:15002.") from None
    try:
        socket.create_connection(place, CONNECT_SECONDS).close()
    except OSError as error:
        raise Refusal(f"Spark does not answer at {place[0]}:{place[1]}: {error.strerror or error}.") from None


def _explain(error: object, address: str) -> str:
    message = error.java_exception.getMessage() if isinstance(error, Py4JJavaError) else str(error)
    if "JAVA_GATEWAY_EXITED" in message:
        return "Java did not start. Install Java 17 or later, or set JAVA_HOME."
    for parameter in filter(None, address.split(";")[1:]):
        message = message.replace(parameter.partition("=")[2] or parameter, "***")
    return first_line(message)
