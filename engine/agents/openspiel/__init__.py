"""OpenSpiel's search as an agent, and the form in which it sees our games."""
