"""OpenSpiel's games, as plug-ins."""
