"""Image and outline files to arrays."""
