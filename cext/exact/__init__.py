"""Solves a whole game by value iteration over a numbering of its positions."""
