"""Basic Rummy and 500 Rum: their rules, view, turn loop and scoring."""
