"""POL-Pc in torch."""
