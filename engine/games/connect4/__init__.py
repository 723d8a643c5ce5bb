"""Connect Four, a reference game."""
