"""Draws suitescope's time over JaCoCo's, by suite, as an SVG image."""

import statistics
from collections.abc import Sequence
from html import escape
from pathlib import Path

from common import ratios
from overhead import Overhead

LEFT, UNIT, ROW, TOP = 250, 360, 44, 52
COLOURS = {"plain": "#9aa4b2", "ours": "#1f6feb"}


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def bar(y: float, each: Sequence[float], colour: str) -> str:
    """The median, with a line from the lowest round to the highest."""
    middle = statistics.median(each)
    low, high = (LEFT + UNIT * ratio for ratio in (each[0], each[-1]))
    return (
        f'<rect x="{LEFT}" y="{y}" width="{UNIT * middle:.0f}" height="14" fill="{colour}"/>'
        f'<path d="M{low:.0f} {y + 7}H{high:.0f}" stroke="#1f2328"/>'
        + text(LEFT + 6, y + 11, f"{middle:.2f}", 'fill="#fff" font-size="11" font-weight="bold"')
    )


def draw(measured: Sequence[Overhead], file: Path) -> None:
    height = TOP + ROW * len(measured) + 4
    parts = [text(12, 22, "Wall time of the test JVM, as a share of JaCoCo's", 'font-weight="bold"')]
    for x, name, label in ((LEFT, "plain", "no agent"), (LEFT + 90, "ours", "suitescope")):
        parts += [f'<rect x="{x}" y="32" width="10" height="10" fill="{COLOURS[name]}"/>', text(x + 15, 42, label)]
    for row, one in enumerate(measured):
        y = TOP + ROW * row
        parts.append(text(LEFT - 10, y + 20, one.suite.name, 'text-anchor="end"'))
        for offset, (name, colour) in zip((0, 16), COLOURS.items(), strict=True):
            parts.append(bar(y + offset, ratios(one.costs[name], one.costs["jacoco"]), colour))
    parts.append(f'<path d="M{LEFT + UNIT} 46V{height - 8}" stroke="#cf222e" stroke-dasharray="4 3"/>')
    parts.append(text(LEFT + UNIT, 42, "JaCoCo", 'text-anchor="middle" fill="#cf222e"'))
    file.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="740" height="{height}" font-family="sans-serif" '
        f'font-size="13" fill="#1f2328">\n<rect width="740" height="{height}" fill="#fff"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )
