"""Gin rummy: its rules, view, turn loop and scoring."""
