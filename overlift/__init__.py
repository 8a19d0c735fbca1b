"""Audit a history of A/B tests on its own re-dealt traffic."""
