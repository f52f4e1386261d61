"""The bundled gin rummy bots, one file each."""
