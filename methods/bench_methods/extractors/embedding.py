"""What a frozen, pretrained network sees in a lesion."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from bench_methods.arrays import Features, Image, Mask
from bench_methods.extractors.regions import crop
from bench_methods.parameters import check_count, check_number
from bench_methods.resampling import resized


def embedding(
    image: Image,
    mask: Mask,
    *,
    model: str = "facebook/dinov2-small",
    margin: float = 0.25,
    size: int = 224,
) -> Features:
    """The network's pooled output for the lesion's box, stretched to `size` pixels square.

    `model` is a name on the Hugging Face hub or a folder. `margin` widens the box on every side by
    that share of its longer side, as far as the image goes.
    """
    check_number("margin", margin, 0, 10)
    check_count("size", size, 32)
    if not isinstance(model, str) or not model:
        raise ValueError(f"model must be a Hugging Face name or a folder, not {model!r}")
    longer_side = max(crop(image, mask)[1].shape)
    view, _ = crop(image, mask, round(margin * longer_side))
    values = _load(model).embed(resized(view, (size, size)))
    return {f"embedding_{index:04}": value for index, value in enumerate(values)}


@dataclass(frozen=True)
class _Network:
    module: Any
    mean: Image
    deviation: Image
    """Of the three colours in the pictures that it was trained on."""
    pools: bool
    """Some checkpoints lack the weights of the pooling layer, which would then be random."""

    def embed(self, grey: Image) -> list[float]:
        import torch

        colours = (grey[..., None] - self.mean) / self.deviation
        with torch.inference_mode():
            output = self.module(pixel_values=torch.from_numpy(colours).permute(2, 0, 1)[None])
        if self.pools and output.get("pooler_output") is not None:
            return output.pooler_output.flatten().tolist()
        states = output.last_hidden_state[0]
        is_map = states.ndim == 3  # channels, rows, columns; otherwise tokens, channels
        return states.mean(dim=(1, 2) if is_map else 0).tolist()


@cache
def _load(model: str) -> _Network:
    try:
        import torch
        import transformers
    except ImportError as error:
        raise ValueError(
            f"embedding needs PyTorch and Transformers ({error}). "
            'In the folder of bench, run: pip install ".[embedding]"'
        ) from error

    # bench runs a process a core, and a process forked after PyTorch used threads can hang.
    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    source = str(Path(model).expanduser()) if model.startswith("~") else model
    try:
        colours, _ = transformers.ImageProcessingMixin.get_image_processor_dict(source)
        module, loading = transformers.AutoModel.from_pretrained(
            source,
            use_safetensors=True,
            trust_remote_code=False,
            attn_implementation="eager",  # a config could otherwise name code on the hub
            dtype=torch.float32,
            output_loading_info=True,
        )
    except (OSError, ValueError) as error:
        raise ValueError(
            f"model '{model}' cannot be loaded. It must be an image network on the Hugging Face "
            "hub or in a folder, with config.json, preprocessor_config.json and safetensors "
            f"weights, and need no code of its own. {error}"
        ) from error
    missing = sorted(loading["missing_keys"])
    if untrained := [name for name in missing if not name.startswith("pooler.")]:
        raise ValueError(f"model '{model}' lacks some of its weights, such as {untrained[0]}")
    normalises = colours.get("do_normalize", True)
    return _Network(
        module.eval(),
        np.full(3, colours.get("image_mean", 0) if normalises else 0, np.float32),
        np.full(3, colours.get("image_std", 1) if normalises else 1, np.float32),
        pools=not missing,
    )
