"""The rules of each game, and the registry that lists them."""
