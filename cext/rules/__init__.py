"""What serves game.pxd for any game: the rule of repetition, and games in shared libraries."""
