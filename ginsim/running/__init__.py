"""Turns an experiment into chunks of deals, plays them and keeps the results."""
