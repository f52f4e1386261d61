"""How users name strategies, their parameters and their files."""
