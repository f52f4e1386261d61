"""Takes a strategy from its name to its seat: finds, loads, compiles and seats it."""
