"""The systems of the two papers, evaluated on their data. Nothing here imports Django."""
