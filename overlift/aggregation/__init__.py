"""Aggregates unit and event rows where they live, into the small table that a report reads."""
