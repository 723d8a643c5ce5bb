"""Breakthrough, a reference game."""
