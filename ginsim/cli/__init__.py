"""The ginsim command."""
