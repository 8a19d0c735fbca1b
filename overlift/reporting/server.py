"""`overlift serve`: a report's page and findings over HTTP, read-only.

Each request opens the report's files afresh. A rebuild swaps whole files in, so none is ever seen half
written, and the next request sees the new report.
"""

from pathlib import Path
from typing import Annotated

import duckdb
from fastapi import Depends, FastAPI, HTTPException, Query, Request
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse, JSONResponse, Response

from overlift.engine import templates
from overlift.engine.tables import Row, Tables, fetch, read_tables
from overlift.errors import Refusal
from overlift.runs.run import open_run
from overlift.settings import Settings

HOST = "127.0.0.1"
_FRESH = {"Cache-Control": "no-cache"}

Whole = Annotated[int, Query(ge=0, lt=2**63)]
Text = Annotated[str | None, Query(max_length=1000)]


def make_app(folder: Path) -> FastAPI:
    # FastAPI's documentation pages load scripts from a CDN.
    app = FastAPI(title="overlift", docs_url=None, redoc_url=None, dependencies=[Depends(_known_parameters)])
    # A page elsewhere could otherwise read the report through a name of its own that points here.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])

    @app.exception_handler(Refusal)
    @app.exception_handler(FileNotFoundError)
    @app.exception_handler(duckdb.CatalogException)
    def unavailable(_request: Request, error: Exception) -> Response:
        incomplete = "The folder has no complete report. Make one with `overlift report`."
        return JSONResponse({"detail": str(error) if isinstance(error, Refusal) else incomplete}, 503)

    @app.get("/", response_class=HTMLResponse)
    def page() -> Response:
        """The report. Marked as served, its replay searches every experiment."""
        html = (folder / "report.html").read_bytes().replace(b"<html ", b"<html data-served ", 1)
        return HTMLResponse(html, headers=_FRESH)

    @app.get("/healthz")
    def health() -> Row:
        with read_tables(folder) as tables:
            tables.connection.table("replay_lineups")  # After a partial build, there is nothing to serve.
            return {"status": "ok", "source": tables.run["source"]}

    @app.get("/api/summary")
    def summary() -> Response:
        """Every finding: findings.json."""
        return Response((folder / "findings.json").read_bytes(), media_type="application/json", headers=_FRESH)

    @app.get("/api/experiments")
    def experiments(
        q: Text = None,
        experiment: Text = None,
        metric: Text = None,
        limit: Annotated[int, Query(ge=1, le=200)] = 20,
        offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    ) -> Row:
        """The experiments whose id, arms or headlines hold every word of `q`, or the one with an id."""
        with read_tables(folder) as tables:
            search = (templates.SQL / "queries" / "search.sql").read_text("utf-8")
            words = (q or "").split() or [""]
            found = tables.connection.sql(search, params=[_metric(tables, metric), experiment, words, limit, offset])
            return {"experiments": fetch(found)}

    @app.get("/sample")
    def sample(index: Whole = 0, seed: Whole = 1, metric: Text = None) -> Row:
        """One experiment, split by the seed, scored, and with its winner's z-path."""
        with read_tables(folder) as tables:
            return _sample(tables, _metric(tables, metric), index, seed)

    return app


def _known_parameters(request: Request) -> None:
    """A misspelt parameter would otherwise get a default's answer. The page reads its own."""
    known = [parameter.name for parameter in request.scope["route"].dependant.query_params]
    if known and (unknown := request.query_params.keys() - set(known)):
        raise HTTPException(422, f"There is no parameter {min(unknown)!r}. Use {', '.join(known)}.")


def _metric(tables: Tables, wanted: str | None) -> str:
    if wanted is not None and wanted not in tables.metrics:
        raise HTTPException(404, f"There is no metric {wanted!r}. The metrics are {', '.join(tables.metrics)}.")
    return wanted or tables.metrics[0]


def _sample(tables: Tables, metric: str, index: int, seed: int) -> Row:
    column, constant = duckdb.ColumnExpression, duckdb.ConstantExpression
    lineups = tables.connection.table("replay_lineups").filter(column("metric") == constant(metric))
    lineup = lineups.filter(column("index") == constant(index)).to_arrow_table()
    if not lineup:
        raise HTTPException(404, f"There is no index {index}: {metric} has {len(lineups)} experiments, from 0.")
    stored = {"replay_lineups": lineup, "replay_rules": tables.connection.table("replay_rules").to_arrow_table()}
    with open_run(Settings(seed=seed)) as run:
        for name, rows in stored.items():
            run.supply(name, run.database.connection.from_arrow(rows))
        (dealt,) = run.rows("sample")
    about: Row = lineup.select(["index", "experiment", "metric", "has_control", "flags"]).to_pylist()[0]
    return about | {"seed": seed} | {name: tables.run[name] for name in ("is_simulated", "attribution")} | dealt
