"""The maximum response of a filter bank, by OpenCV."""

import cv2
import numpy as np

from benchmarks.peers.clock import best
from benchmarks.peers.theirs import Array, Outputs


def max_response(image: Array, bank: Array) -> Outputs:
    cv2.setNumThreads(1)
    (gaussian, laplacian), bars, edges = np.split(bank, [2, 20])

    def respond(kernel: Array) -> Array:
        return cv2.filter2D(image, -1, kernel, borderType=cv2.BORDER_REFLECT)

    def filtered() -> Array:
        largest = respond(laplacian)
        for bar in bars:
            np.maximum(largest, respond(bar), out=largest)
        for edge in edges:
            np.maximum(largest, np.abs(respond(edge)), out=largest)
        return np.clip(respond(gaussian) + largest, 0, 1)

    seconds, result = best(filtered)
    return {"seconds": seconds, "filtered": result}
