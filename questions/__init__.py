"""The forum: posts, accounts, review and decisions. It knows no model."""
