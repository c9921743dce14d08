"""What every extractor in conf/extractor owes its callers."""

import inspect
from pathlib import Path

import numpy as np
import pytest
from hydra.utils import get_method
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from omegaconf import OmegaConf
from scipy.ndimage import gaussian_filter
from skimage.draw import disk

FILES = [
    path
    for path in sorted((Path(__file__).parents[2] / "conf" / "extractor").glob("*.yaml"))
    if path.stem != "embedding"  # needs a network's weights
]
MAY_BE_MISSING = {"birads"}
ROWS, COLUMNS = np.mgrid[:48, :60]
RADIUS = np.hypot(ROWS - 24, (COLUMNS - 30) / 1.3)
AWKWARD_MASKS = {
    "one pixel": (ROWS == 20) & (COLUMNS == 31),
    "corner pixel": (ROWS == 47) & (COLUMNS == 59),
    "row": ROWS == 7,
    "column": COLUMNS == 0,
    "diagonal": ROWS == COLUMNS,
    "on the border": np.hypot(ROWS, COLUMNS) < 20,
    "ring": (RADIUS > 12) & (RADIUS < 18),
    "pieces": (ROWS % 16 < 5) & (COLUMNS % 20 < 7),
    "chequerboard": (ROWS + COLUMNS) % 2 == 0,
    "everything": ROWS >= 0,
}


class Extractor:
    def __init__(self, path):
        self.name = path.stem
        self.settings = OmegaConf.to_container(OmegaConf.load(path))[self.name]
        self.function = get_method(self.settings.pop("_target_"))
        self.parameters = inspect.signature(self.function).parameters

    def __call__(self, image, mask, pixel_size=None, **settings):
        scan = {"pixel_size": pixel_size} if "pixel_size" in self.parameters else {}
        return self.function(image, mask, **scan, **self.settings | settings)

    def check(self, image, mask, names):
        features = self(image, mask)
        assert list(features) == names
        if self.name in MAY_BE_MISSING:
            assert not np.isinf(list(features.values())).any()
        else:
            assert [name for name, value in features.items() if not np.isfinite(value)] == []


@pytest.fixture(scope="module", params=FILES, ids=lambda path: path.stem)
def extractor(request):
    return Extractor(request.param)


@pytest.fixture(scope="module")
def scan():
    """An 8-bit scan of a dark lesion, as whole numbers, and its mask."""
    mask = RADIUS < 14
    mask[disk((14, 40), 6)] = True
    speckle = gaussian_filter(np.random.default_rng(0).normal(size=mask.shape), 0.8)
    return np.clip(140 - 70 * mask + 60 * speckle, 0, 255).round().astype(np.float32), mask


@pytest.fixture(scope="module")
def names(extractor, scan):
    return list(extractor(scan[0] / 255, scan[1]))


def test_the_yaml_lists_every_setting_at_its_default(extractor):
    defaults = {
        name: list(p.default) if isinstance(p.default, tuple) else p.default
        for name, p in extractor.parameters.items()
        if p.kind is p.KEYWORD_ONLY
    }
    assert extractor.settings == defaults


def test_features_are_plain_floats_with_readable_names(extractor, scan):
    features = extractor(scan[0] / 255, scan[1], pixel_size=0.1)
    assert all(name.isidentifier() and name.islower() for name in features)
    assert {type(value) for value in features.values()} == {float}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shape", AWKWARD_MASKS)
def test_awkward_masks_and_flat_images_give_finite_features(extractor, scan, names, shape):
    for image in (scan[0] / 255, np.zeros_like(scan[0]), np.full_like(scan[0], 0.3)):
        extractor.check(image, AWKWARD_MASKS[shape], names)


@pytest.mark.filterwarnings("error")
@given(data=st.data(), shape=array_shapes(min_dims=2, max_dims=2, max_side=14))
def test_any_small_image_and_mask_give_finite_features(extractor, names, data, shape):
    image = data.draw(arrays(np.float32, shape, elements=st.floats(0, 1, width=32)))
    mask = data.draw(arrays(bool, shape).filter(np.any))
    extractor.check(image, mask, names)


def test_inputs_may_be_read_only_and_of_any_layout(extractor, scan):
    image, mask = np.asfortranarray(scan[0] / 255), np.asfortranarray(scan[1])
    image.flags.writeable = mask.flags.writeable = False
    assert extractor(image, mask) == pytest.approx(extractor(scan[0] / 255, scan[1]), nan_ok=True)


@pytest.mark.parametrize("gain", [256 * 255 / 65535, 16 * 255 / 65535])
def test_bit_depth_at_most_rescales_a_feature(extractor, scan, gain):
    """8 bits stored in 16, times 256 or as 12 bits: standardising must undo the difference."""
    if extractor.name in MAY_BE_MISSING:
        pytest.skip("its ratios are not powers of the gain")
    bright = extractor(scan[0] / 255, scan[1])
    dim = extractor((scan[0] * (gain / 255)).astype(np.float32), scan[1])
    bright.pop("intensity_smoothness", None)  # v / (1 + v) only nearly follows the variance v
    for name, value in bright.items():
        factors = gain ** np.array([0, 1, 2])
        rescaled = value + np.log(factors) if name.endswith("_log") else value * factors
        assert np.isclose(dim[name], rescaled, rtol=1e-3, atol=1e-9).any(), name


def test_a_bad_setting_is_named(extractor, scan):
    if not extractor.settings:
        pytest.skip("it has no settings")
    for setting in extractor.settings:
        with pytest.raises(ValueError, match=setting):
            extractor(scan[0] / 255, scan[1], **{setting: -1})


def test_an_empty_mask_is_refused(extractor, scan):
    with pytest.raises(ValueError, match="mask"):
        extractor(scan[0] / 255, np.zeros_like(scan[1]))
