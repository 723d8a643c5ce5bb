"""The analysis board in the browser. The page keeps the game; the server knows the rules, draws and searches."""
