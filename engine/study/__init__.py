"""Studies of games: the review of a record, play against an agent, and the balance of a set of rules."""
