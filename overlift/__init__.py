"""Audit a history of A/B tests on its own re-dealt traffic."""

from overlift.api import build, report
from overlift.errors import Refusal

__version__ = "0.2.0"
__all__ = ["Refusal", "build", "report"]
