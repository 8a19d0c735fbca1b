"""The output folder: a run builds aside and swaps its files in, so the last report always stays whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from overlift.engine.results import DATABASE, MARK
from overlift.errors import Refusal

SIGNED_WITHIN = 2000


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._private = path / ".overlift"
        self.workspace = self._private / "work"
        self.draft = self._private / "draft"
        self._ready = self._private / "ready"

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Hold the folder for one run, after finishing the swap of any run that was killed during it."""
        try:
            self._private.mkdir(parents=True, exist_ok=True)
            with FileLock(self._private / "lock", blocking=False):
                self._swap()
                self._clean()
                self.workspace.mkdir()
                self.draft.mkdir()
                try:
                    yield
                finally:
                    self._clean()
        except Timeout as error:
            raise Refusal(f"Another run is writing to {self.path}. Wait, or use another --out.") from error
        except OSError as error:
            raise Refusal(f"{error.filename or self.path}: {error.strerror or error}.") from error

    def publish(self) -> None:
        self.check_free(*(file.relative_to(self.draft) for file in _files(self.draft)))
        # From this one rename on, the new report exists: the next run would finish the swap.
        self.draft.rename(self._ready)
        self._swap()

    def check_free(self, *names: Path | str) -> None:
        """Refuse unless each file is absent or overlift's. The database answers for itself when opened."""
        for name in names:
            file = self.path / name
            blocked = file.parent.exists() and not file.parent.is_dir()
            if blocked or (file.exists() and file.name != DATABASE and not _is_ours(file)):
                raise Refusal(
                    f"{file.parent if blocked else file} is in the way, and overlift did not write it. "
                    "Move it, or use another --out."
                )

    def _swap(self) -> None:
        if (self._ready / "report.html").exists():
            for old in _files(self.path / "figures"):
                if _is_ours(old) and not (self._ready / old.relative_to(self.path)).exists():
                    old.unlink()
        # The figures go last, so that repeating a half-finished swap never takes new ones for old.
        for file in sorted(_files(self._ready), key=lambda file: file.parent != self._ready):
            target = self.path / file.relative_to(self._ready)
            target.parent.mkdir(exist_ok=True)
            if file.name == DATABASE:
                # Its changes are in the new file; replayed over it, they would corrupt it.
                target.with_name(f"{DATABASE}.wal").unlink(missing_ok=True)
            file.replace(target)
        with suppress(FileNotFoundError):
            shutil.rmtree(self._ready)

    def _clean(self) -> None:
        for leftover in (self.workspace, self.draft):
            shutil.rmtree(leftover, ignore_errors=True)


def _files(folder: Path) -> list[Path]:
    return [file for file in folder.rglob("*") if file.is_file()]


def _is_ours(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        return MARK.encode() in opened.read(SIGNED_WITHIN)
