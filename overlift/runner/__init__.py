"""Renders the SQL models, orders them by their refs, and builds them into results.duckdb."""
