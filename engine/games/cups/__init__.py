"""Plants v. Zombies CUPS."""
