"""What a good Django team would build instead: a DRF view over sentence-transformers and pgvector."""
