"""Search by meaning and by exact words."""
