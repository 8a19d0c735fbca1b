import socket
from pathlib import Path

import click

from overlift.errors import Refusal


@click.command("serve")
@click.argument("folder", required=False, metavar="[DIR]", type=click.Path(path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one.")
def command(folder: Path | None, port: int) -> None:
    """Serve a report on this machine, read-only.

    DIR is the report's folder: by default, the newest under reports/.
    """
    try:
        import uvicorn

        from overlift.reporting.server import HOST, make_app
    except ModuleNotFoundError as error:
        raise Refusal(f"Serving needs {error.name}. In overlift's folder, run: pip install '.[serve]'") from error

    pages = list(folder.glob("report.html") if folder else Path("reports").glob("*/report.html"))
    if not pages:
        raise Refusal(f"There is no report in {folder or 'reports/'}. Make one with `overlift report`.")
    folder = max(pages, key=lambda page: page.stat().st_mtime).parent
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise Refusal(f"Can't listen on port {port}: {error.strerror}. Use another --port.") from error
    click.echo(f"Serving {folder} at http://{HOST}:{listener.getsockname()[1]}/ (Ctrl-C stops)")
    uvicorn.Server(uvicorn.Config(make_app(folder), log_level="warning")).run([listener])
