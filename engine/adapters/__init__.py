"""Trellis's games, offered to OpenSpiel and PettingZoo."""
