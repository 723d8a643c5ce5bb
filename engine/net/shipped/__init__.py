"""The weights that ship: NAME.npz for a game, and NAME-ANYTHING.npz for its other options."""
