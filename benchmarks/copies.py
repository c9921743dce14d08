"""Generated scans, and the ways in which a scan gets copied. The audit's tests use them too."""

import io
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from PIL import Image as Picture
from PIL import ImageDraw, ImageEnhance, ImageOps
from scipy import ndimage

Change = Callable[[Picture.Image, Generator], Picture.Image]


def tissue(seed: int, size: tuple[int, int] = (560, 470)) -> Picture.Image:
    """Layered texture under speckle. Every seed has the same skin line and fading with depth."""
    random = np.random.default_rng(seed)
    echo = sum(0.16 * _waves(random, size, (n, 3 * n)) for n in (4, 9, 20, 45, 110))
    depth = np.linspace(0, 1, size[1], dtype=np.float32)[:, None]
    return _grey(np.exp(echo) * (120 - 85 * depth + 90 * np.exp(-(((depth - 0.04) / 0.015) ** 2))))


def cropped(picture: Picture.Image, random: Generator) -> Picture.Image:
    """To between 50 and 90 % of each side."""
    size = picture.size * random.uniform(0.5, 0.9, 2)
    corner = random.uniform(0, picture.size - size)
    return picture.crop((corner[0], corner[1], corner[0] + size[0], corner[1] + size[1]))


def shifted(picture: Picture.Image, random: Generator) -> Picture.Image:
    """By up to 15 % of each side."""
    x, y = picture.size * random.uniform(-0.15, 0.15, 2)
    return picture.rotate(0, Picture.Resampling.BILINEAR, translate=(x, y))


def rescaled(picture: Picture.Image, random: Generator) -> Picture.Image:
    """To between a third and double."""
    zoom = np.exp(random.uniform(np.log(1 / 3), np.log(2)))
    return picture.resize((round(zoom * picture.width), round(zoom * picture.height)))


def squared(picture: Picture.Image, random: Generator) -> Picture.Image:
    """As for a neural network."""
    return picture.resize((224, 224))


def recompressed(picture: Picture.Image, random: Generator) -> Picture.Image:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=int(random.integers(25, 75)))
    return Picture.open(file)


def annotated(picture: Picture.Image, random: Generator) -> Picture.Image:
    """With a caption, a Doppler box and two calipers."""
    picture, (width, height) = picture.copy(), picture.size
    pen = ImageDraw.Draw(picture)
    corner = random.uniform(0, 0.4) * width, random.uniform(0, 0.9) * height
    pen.text(corner, "LEFT BREAST 10:00", 255, font_size=height / 16)
    pen.rectangle((0.25 * width, 0.1 * height, 0.7 * width, 0.55 * height), outline=255, width=2)
    for ends in random.uniform(0.2, 0.8, (2, 2, 2)) * picture.size:
        pen.line(ends.ravel().tolist(), 255, width=2)
    return picture


def brightened(picture: Picture.Image, random: Generator) -> Picture.Image:
    gamma = random.uniform(0.6, 1.6)
    return ImageEnhance.Brightness(picture.point(lambda v: 255 * (v / 255) ** gamma)).enhance(0.8)


def framed(picture: Picture.Image, random: Generator) -> Picture.Image:
    """On a scanner's screen that is the same every time, and holds more text than picture."""
    screen = Picture.new("L", (960, 720))
    pen = ImageDraw.Draw(screen)
    pen.rectangle((0, 0, 960, 60), 50)
    settings = "\n".join(f"GAIN {7 * n % 97} dB FR {31 * n} MI 1.{n % 9}" for n in range(32))
    for left in 5, 760:
        pen.text((left, 5), settings, 230, font_size=18)
    for top in 8, 32, 620, 650, 680:
        pen.text((240, top), "GENERAL HOSPITAL  ML6-15  BREAST  TIs 0.1", 255, font_size=22)
    fitted = picture.resize((500, 500 * picture.height // picture.width))
    screen.paste(fitted.crop((0, 0, 500, 450)), (235, 100))
    return screen


def next_frame(picture: Picture.Image, random: Generator) -> Picture.Image:
    """The probe has moved a little: the tissue is bent and the speckle is new."""
    grain = picture.height / 160
    smooth = ndimage.gaussian_filter(np.asarray(picture, np.float32), (grain, 2 * grain))
    bend = [1.3 * grain * _waves(random, picture.size, (4, 4)) for _ in "yx"]
    bent = ndimage.map_coordinates(smooth, np.indices(smooth.shape) + bend, order=1, mode="reflect")
    return _grey(bent * (1 + 0.15 * _waves(random, picture.size, (80, 200))))


def flipped(picture: Picture.Image, random: Generator) -> Picture.Image:
    """Mirrored, turned by a right angle, or both."""
    return picture.transpose(Picture.Transpose(random.integers(7)))


def rotated(picture: Picture.Image, random: Generator) -> Picture.Image:
    """By any angle, losing the corners or on a larger canvas."""
    larger = bool(random.integers(2))
    return picture.rotate(random.uniform(5, 355), Picture.Resampling.BILINEAR, expand=larger)


def skewed(picture: Picture.Image, random: Generator) -> Picture.Image:
    """Tilted by up to 25 degrees, and only then squeezed into a square."""
    return squared(picture.rotate(random.uniform(-25, 25), Picture.Resampling.BILINEAR), random)


def augmented(picture: Picture.Image, random: Generator) -> Picture.Image:
    """As for training a network: mirrored, tilted by up to 25 degrees, shifted and more."""
    picture = ImageOps.mirror(picture).rotate(random.uniform(-25, 25), Picture.Resampling.BILINEAR)
    for change in brightened, shifted, rescaled, recompressed:
        picture = change(picture, random)
    return picture


def all_at_once(picture: Picture.Image, random: Generator) -> Picture.Image:
    for change in brightened, cropped, annotated, rescaled, recompressed:
        picture = change(picture, random)
    return picture


CHANGES: tuple[Change, ...] = (
    shifted,
    cropped,
    rescaled,
    squared,
    recompressed,
    annotated,
    brightened,
    framed,
    next_frame,
    all_at_once,
    flipped,
    rotated,
    skewed,
    augmented,
)


def _waves(random: Generator, size: tuple[int, int], knots: tuple[int, int]) -> np.ndarray:
    values = random.standard_normal(knots[::-1], np.float32)
    return np.asarray(Picture.fromarray(values).resize(size))


def _grey(levels: np.ndarray) -> Picture.Image:
    return Picture.fromarray(levels.clip(0, 255).astype(np.uint8))
