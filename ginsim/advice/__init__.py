"""Ranks the legal moves of a gin rummy position by playing each out in the same sampled worlds."""
