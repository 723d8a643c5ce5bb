"""Reads weights, and evaluates positions with them or without."""
