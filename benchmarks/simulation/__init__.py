"""How often bench's verdicts and intervals are wrong, on cohorts whose truth is known."""
