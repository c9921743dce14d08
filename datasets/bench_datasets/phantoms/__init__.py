"""Seeded synthetic cohorts, so that every study runs without a download."""
