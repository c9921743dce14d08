"""Find out which breast-cancer CAD pipeline is best on your data."""
