"""What is wrong with a cohort, and which of its cases must stay on one side of a split."""

from bench.audit.auditing import Audit, audit, shared_images

__all__ = ["Audit", "audit", "shared_images"]
