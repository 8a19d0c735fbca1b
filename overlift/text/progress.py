"""A progress bar on standard error, shown only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(title: str, total: int, is_shown: bool = True) -> Iterator[Callable[[str], None]]:
    """Yields a function to call with the name of each step that is done."""
    if not (is_shown and sys.stderr.isatty()):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    step = TextColumn("{task.fields[step]}", markup=False)
    columns = title, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), step
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total, step="")
        yield lambda name: bar.update(task, advance=1, step=name)
