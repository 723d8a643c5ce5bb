"""Centerpede, by Corey L. Clark."""
