"""The edge at which Hydra turns a command line into pipelines."""
