"""Judges of headlines, and what they need: story folds, calibration and stored answers."""
