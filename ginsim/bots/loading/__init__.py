"""Imports a strategy as private modules, and notes every file that it depends on."""
