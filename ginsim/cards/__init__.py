"""Cards as bits and as text, and the melds that they make."""
