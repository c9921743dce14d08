"""An Optuna search whose winner is scored on patients that it never saw."""
