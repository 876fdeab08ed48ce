"""Sign-up, roles, suspensions and the first admin."""
