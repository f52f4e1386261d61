"""The bundled bots for basic Rummy and 500 Rum, one file each."""
