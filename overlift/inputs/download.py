"""Fetches published files, once, into the user's cache."""

import os
import sys
from pathlib import Path

import platformdirs
import requests
from filelock import FileLock
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from overlift.errors import Refusal
from overlift.inputs.files import File
from overlift.inputs.published import Download

SECONDS_TO_CONNECT, SECONDS_OF_SILENCE = 15, 120
CHUNK_BYTES = 2**16


def cache_folder() -> Path:
    return Path(os.environ.get("OVERLIFT_CACHE") or platformdirs.user_cache_path("overlift"))


def fetch_all(downloads: list[Download], folder: Path) -> list[Path]:
    """The files' paths in `folder`, each checked against its hash."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            for download in downloads:
                _fetch(download, folder / download.name)
    except requests.RequestException as error:
        missing = [f"  {each.address}  as  {each.name}" for each in downloads if not (folder / each.name).exists()]
        cause = f"HTTP {error.response.status_code}" if error.response is not None else type(error).__name__
        advice = f"The download failed ({cause}). Run again to resume it, or save these files in {folder}:"
        raise Refusal("\n".join([advice, *missing])) from error
    except OSError as error:
        raise Refusal(f"Can't write to {folder}: {error}. Set OVERLIFT_CACHE to another folder.") from error
    return [folder / download.name for download in downloads]


def _fetch(download: Download, path: Path) -> None:
    if path.exists():
        if File(path).sha256() != download.sha256:
            raise Refusal(f"{path} is not the published file: its SHA-256 differs. Remove it, and run again.")
        return
    partial = path.with_name(f"{path.name}.partial")
    partial.touch()
    # A dropped connection is taken up again for as long as each attempt gets further.
    while (before := partial.stat().st_size) < download.size:
        try:
            _append(download, partial, before)
        except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            if partial.stat().st_size <= before:
                raise
        else:
            break
    if File(partial).sha256() != download.sha256:
        partial.unlink()
        raise Refusal(
            f"{download.address} did not send the published file: its SHA-256 differs. "
            f"Run again, or save the file as {path} yourself."
        )
    partial.replace(path)


def _append(download: Download, partial: Path, start: int) -> None:
    # A range counts bytes as sent, so they must not be compressed on the way.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    timeout = SECONDS_TO_CONNECT, SECONDS_OF_SILENCE
    with requests.get(download.address, headers=headers, stream=True, timeout=timeout) as reply:
        reply.raise_for_status()
        is_resumed = reply.status_code == requests.codes.partial_content
        with partial.open("ab" if is_resumed else "wb") as file, _progress(download) as bar:
            task = bar.add_task(download.name, total=download.size)
            for chunk in reply.iter_content(CHUNK_BYTES):
                file.write(chunk)
                bar.update(task, completed=file.tell())
                if file.tell() > download.size:
                    break


def _progress(download: Download) -> Progress:
    print(f"Downloading {download.name} ({download.size / 1e6:.0f} MB)", file=sys.stderr)
    columns = BarColumn(), DownloadColumn(), TimeRemainingColumn()
    return Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
