"""Learning a game from self-play, and the weights that come of it."""
