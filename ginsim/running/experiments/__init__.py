"""What a user asks for, as validated data."""
