"""Filter, segmenter and extractors, applied to one scan."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from inspect import Parameter, signature
from typing import Any

import numpy as np

from bench.cache import digest
from bench.errors import reason
from bench.provenance import settings_digest
from bench_datasets.cohort import Scan

_SUPPLIED = ("image", "mask", "box", "pixel_size")


@dataclass(frozen=True, eq=False)
class Step:
    """A function with its settings."""

    name: str
    function: Callable[..., Any]
    settings: Mapping[str, Any]
    target: str
    """The function's dotted name."""

    @cached_property
    def key(self) -> str:
        return settings_digest({"_target_": self.target, **self.settings})

    def __call__(self, scan: Scan, **more: Any) -> Any:
        """Pass the function those of image, mask, box and pixel size that it names."""
        # Copies, since other steps use the same scan and a function may write to its input.
        supplied = {n: copy(getattr(scan, n)) for n in _SUPPLIED if n in self._parameters}
        try:
            return self.function(**supplied, **more, **self.settings)
        except Exception as error:
            raise ValueError(f"{self.name} raised {reason(error)}") from error

    def needs(self, name: str) -> bool:
        return name in self._parameters and self._parameters[name].default is Parameter.empty

    @cached_property
    def _parameters(self) -> Mapping[str, Parameter]:
        return signature(self.function).parameters


@dataclass(frozen=True, eq=False)
class Stages:
    extractors: tuple[Step, ...]
    filter: Step | None = None
    segmenter: Step | None = None
    """None takes the cohort's own outline."""
    augment: Step | None = None
    copies: int = 0
    signed: bool = False
    """Whether the difference of a bilateral pair keeps its sign."""

    @cached_property
    def preparation_key(self) -> str:
        return digest(
            [s and s.key for s in (self.filter, self.segmenter, self.augment)], self.copies
        )

    @cached_property
    def key(self) -> str:
        return digest(self.preparation_key, [step.key for step in self.extractors], self.signed)

    def filtered(self, scan: Scan) -> Scan:
        if self.filter is None:
            return scan
        image = np.asarray(self.filter(scan), dtype=np.float32)
        if image.shape != scan.image.shape or not np.isfinite(image).all():
            raise ValueError("the filter must return a finite image of the same shape")
        return replace(scan, image=image)

    def outlined(self, scan: Scan) -> Scan:
        if self.segmenter is not None:
            mask = np.asarray(self.segmenter(scan), dtype=bool)
        elif scan.mask is None and scan.box is not None:
            top, left, bottom, right = scan.box
            mask = np.zeros(scan.image.shape, bool)
            mask[top:bottom, left:right] = True
        else:
            mask = np.asarray(scan.mask, dtype=bool)
        if mask.shape != scan.image.shape or not mask.any():
            raise ValueError("the segmenter outlined nothing")
        return replace(scan, mask=mask)

    def with_copies(self, scan: Scan, fingerprint: str) -> list[Scan]:
        """The scan, then its perturbed copies, which depend on nothing but the scan."""
        scans, rng = [scan], np.random.default_rng(int(digest(fingerprint), 16))
        while self.augment is not None and len(scans) <= self.copies:
            image, mask, zoom = self.augment(scan, rng=rng)
            scans.append(Scan(image, mask, pixel_size=scan.pixel_size and scan.pixel_size / zoom))
        return scans
