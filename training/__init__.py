"""From decisions to a live model version: runs, the gate and their pages."""
