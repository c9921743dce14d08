"""Each stage of bench beside its fastest peer: `python -m benchmarks`."""
