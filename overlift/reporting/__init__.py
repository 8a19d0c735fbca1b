"""Reads finished tables, and computes nothing: the figures, the page, findings.json and the server."""
