"""What the readers of users' own images share."""
