"""Runs the compiled searches and turns what they find into an Analysis."""
