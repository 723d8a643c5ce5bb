"""Inline building blocks for rules and search: words, wide bitboards, random numbers and atomics."""
