"""What a game is: its contract, options and scenes, the registry of games, and positions."""
