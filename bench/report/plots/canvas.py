"""The look that all figures share. Lengths are in inches, and no layout engine runs."""

import io
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

Drawing: TypeAlias = Callable[[], Figure]

FULL, HALF = 7.2, 3.55
LINE = 0.16
"""The height of a line of text."""

# Okabe and Ito's palette, which readers with any common colour blindness tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
BLUE, VERMILION = COLOURS[:2]
INK, GREY, PALE = "#1c2530", "#7a838d", "#e4e8ec"

_TOP = 0.3
_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.formatter.useoffset": False,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 8.5,
    "grid.color": PALE,
    "legend.frameon": False,
    "legend.handlelength": 2.4,
    "legend.labelspacing": 0.3,
    "lines.linewidth": 1.5,
    "svg.fonttype": "none",
    "text.color": INK,
    "text.parse_math": False,
    "xtick.labelcolor": INK,
    "xtick.major.size": 0,
    "ytick.labelcolor": INK,
    "ytick.major.size": 0,
}


def canvas(
    width: float, height: float, *, left: float = 0.55, right: float = 0.15, bottom: float = 0.45
) -> tuple[Figure, Axes]:
    """A figure `width` wide, around axes `height` high."""
    tall = bottom + height + _TOP
    figure = Figure((width, tall))
    axes = figure.add_axes((left / width, bottom / tall, 1 - (left + right) / width, height / tall))
    # Left to place its own labels and title, matplotlib measures every tick twice more.
    axes.xaxis.set_label_coords(0.5, -0.25 / height)
    axes.yaxis.set_label_coords((0.17 - left) / (width - left - right), 0.5)
    axes.set_title("", y=1)
    return figure, axes


def rows(
    labels: Sequence[str], measure: str, *, right: float = 0.15, below: float = 0
) -> tuple[Figure, Axes]:
    """A canvas on which y = 0, 1, 2... runs down the labels. `below` is room for taller ticks."""
    labels = [wrapped(label, 46) for label in labels]
    pitch = 0.04 + LINE * max(n_lines([label]) for label in labels)
    height = max(pitch, 0.34 if len(labels) < 8 else 0) * len(labels)
    figure, axes = canvas(
        FULL, height, left=text_width(labels) + 0.2, right=right, bottom=0.45 + below
    )
    axes.xaxis.set_label_coords(0.5, -(0.25 + below) / height)
    axes.set(ylim=(len(labels) - 0.5, -0.5), yticks=[], xlabel=measure)
    axes.spines["left"].set_visible(False)
    axes.locator_params("x", nbins=6, steps=[1, 2, 5, 10])
    axes.grid(axis="x")
    beside(axes, labels, side="left")
    return figure, axes


def beside(axes: Axes, labels: Sequence[str], *, side: str) -> None:
    """Label the rows with plain text, which costs a fifth of what ticks do."""
    x, align = (-0.015, "right") if side == "left" else (1.015, "left")
    for row, label in enumerate(labels):
        axes.text(x, row, label, ha=align, va="center", transform=axes.get_yaxis_transform())


def wrapped(text: str, characters: int) -> str:
    wrapper = textwrap.TextWrapper(characters, break_on_hyphens=False)
    wrapper.wordsep_simple_re = re.compile(r"(\s+|(?<=[+_,=(]))")  # Names have no spaces.
    return "\n".join(wrapper.wrap(text))


def n_lines(texts: Sequence[str]) -> int:
    return sum(text.count("\n") + 1 for text in texts)


def text_width(texts: Sequence[str]) -> float:
    font = FontProperties()
    lines = {line for text in texts for line in text.splitlines()}
    widths = (text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines)
    return max(widths, default=0) / 72


def svg(draw: Drawing, caveat: str, salt: str) -> str:
    """`salt` keeps the ids of figures on one page apart, and the same from run to run."""
    with _styled({"svg.hashsalt": salt}):
        figure, file = draw(), io.StringIO()
        _stamp(figure, caveat)
        figure.savefig(
            file, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    return file.getvalue()


def png(draw: Drawing, caveat: str) -> bytes:
    with _styled({}):
        figure, file = draw(), io.BytesIO()
        _stamp(figure, caveat)
        figure.savefig(file, format="png", dpi=130, pil_kwargs={"compress_level": 3})
    return file.getvalue()


@contextmanager
def _styled(extra: dict[Any, Any]) -> Iterator[None]:
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()  # A user's matplotlibrc may ask for LaTeX or a layout engine.
        mpl.rcParams.update(_STYLE | extra)
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _stamp(figure: Figure, caveat: str) -> None:
    """Inside the figure, so that it stays when the figure is copied out of the report."""
    width, height = figure.get_size_inches()
    figure.text(
        1 - 0.15 / width, 1 - 0.08 / height, caveat, ha="right", va="top", color=VERMILION, size=7.5
    )
