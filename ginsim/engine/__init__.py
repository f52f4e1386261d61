"""What all games share: a table's state, the loop that steps it, and the counts kept of play."""
