"""The numerical routines that SQL cannot express, in plain NumPy."""
