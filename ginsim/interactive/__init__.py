"""A game of gin rummy in the terminal, between a person and a bot."""
