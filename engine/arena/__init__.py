"""Tournaments and self-play: fair games, a folder that loses none, statistics, and workers to play on."""
