"""Creepers, a tile-laying game with random draws."""
