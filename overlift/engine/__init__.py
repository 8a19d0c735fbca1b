"""Renders the SQL models, orders them by their refs, builds them, and opens what they stored."""
