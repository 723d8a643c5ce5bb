"""MCTS with a value for each player: for any number of players, and for an evaluator that answers in batches."""

from trellis.cext.variant import prefer_tuned

prefer_tuned(__path__)
