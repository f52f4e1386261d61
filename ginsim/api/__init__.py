"""The calls that `import ginsim` gives, and the results that they return."""
