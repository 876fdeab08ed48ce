"""The API for posts, review and decisions."""
