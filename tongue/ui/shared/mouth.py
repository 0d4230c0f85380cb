"""A sketch of how a sound is made: the mouth from the side, as SVG. The shapes are in data/cues/sketches.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Literal

import msgspec
import numpy as np
from scipy.interpolate import CubicSpline

from tongue.feedback.cues import CUES, Move, topic_name
from tongue.feedback.translation import _
from tongue.ui.shared.parts import data_url

Point = tuple[int, int]

_HEAD = (
    "M0 0H288C294 22 322 44 318 58C314 68 298 66 294 74C292 84 {upper_lip} 270 110L268 94L254 100"
    "C236 98 234 78 214 68C190 56 156 58 132 66C112 74 98 92 94 108C86 108 84 90 80 84C72 76 66 90 66 110"
    "C64 150 66 200 70 250H0Z"
)
_JAW = (
    "M264 166L266 152C{lower_lip} 288 172C286 184 298 200 290 216C280 234 220 226 180 232C160 236 150 250 148 270"
    "H100L104 214C160 214 220 200 244 164Z"
)
_LIPS = {
    "open": ("306 98 302 110C298 120 278 122", "270 136 294 132 299 146C302 158 290 162"),
    "round": ("322 102 320 116C314 128 282 120", "276 138 310 126 317 138C320 152 292 158"),
    "closed": ("306 102 303 118C300 132 272 134", "268 122 298 120 301 140C302 156 290 162"),
    "teeth": ("304 92 301 102C296 112 278 114", "254 122 282 120 289 140C292 152 288 162"),
}
"""The curves of the upper and the lower lip."""

_POINT_OF_PART = {"root": 0, "back": 1, "middle": 3, "tip": 5}
_DEGREES = {"forward": 0, "lower": 90, "back": 180, "raise": 270}


@dataclass(frozen=True)
class Sketch:
    tongue: str
    then: str = ""
    lips: Literal["open", "round", "closed", "teeth"] = "open"
    jaw: int = 0
    touch: Point | None = None


@dataclass(frozen=True)
class Sketches:
    shapes: dict[str, list[Point]]
    sounds: dict[str, Sketch]


@cache
def sketches() -> Sketches:
    return msgspec.convert(tomllib.loads((CUES / "sketches.toml").read_text("utf-8")), Sketches)


def mouth(sound: str, move: Move | None = None) -> str:
    """An <img> labelled in the current language, with an arrow for a `move`; empty for a sound with no sketch."""
    sketch, shapes = sketches().sounds.get(sound), sketches().shapes
    if sketch is None:
        return ""
    upper_lip, lower_lip = _LIPS[sketch.lips]
    tongue, jaw = shapes[sketch.tongue], f'transform="translate(0 {sketch.jaw})"'
    body = f"{_outline(tongue, sketch.jaw)}L170 {216 + sketch.jaw}Z"
    layers = [
        f'<path d="{body}" fill="#eea3a0" stroke="#b4504c" stroke-width="2.5"/>',
        f'<g fill="#ecd9c6" stroke="#8c7560" stroke-width="1.5"><path d="{_HEAD.format(upper_lip=upper_lip)}"/>'
        f'<path {jaw} d="{_JAW.format(lower_lip=lower_lip)}"/><path fill="#fff" d="M253 100L268 94L270 125L264 127Z"/>'
        f'<path {jaw} fill="#fff" d="M246 164L262 166L261 135L255 134Z"/></g>',
        _label(160, 186, _("tongue"), "middle"),
        _label(356, 200, _("lips"), "end", pointing=(303, 152 + sketch.jaw)),
        _label(236, 36, _("the bump"), "middle", pointing=(243, 92)),
        _label(6, 236, _("throat"), "start"),
    ]
    key = []
    if sketch.then:
        dashes = 'fill="none" stroke="#0072B2" stroke-width="2.5" stroke-dasharray="5 5"'
        layers.append(f'<path d="{_outline(shapes[sketch.then], sketch.jaw)}" {dashes}/>')
        key.append(_("dashes: where it ends"))
    if sketch.touch:
        x, y = sketch.touch
        layers.append(f'<circle cx="{x}" cy="{y}" r="13" fill="none" stroke="#0072B2" stroke-width="3"/>')
        key.append(_("ring: touch here"))
    if move:
        layers.append(_arrow(tongue, move))
    layers += ['<rect y="250" width="360" height="50" fill="#fbf7f2"/>', _label(6, 268, " ".join(key), "start")]
    layers.append(_label(354, 268, _("a sketch"), "end"))
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 360 276" font-family="sans-serif" font-size="14" '
        f'stroke-linejoin="round"><rect width="360" height="276" fill="#fbf7f2"/>{"".join(layers)}</svg>'
    )
    described = escape(_("The mouth from the side, making {sound}", sound=topic_name(sound)))
    return f'<img class="mouth" alt="{described}" src="{data_url(svg.encode(), "image/svg+xml")}">'


def _outline(shape: list[Point], jaw: int) -> str:
    """A smooth path from the foot of the root, over the tip, to the floor of the mouth."""
    points = np.array([(106, 218 + jaw), *shape, (228, 186 + jaw)], float)
    # Spacing the knots by the root of their distance keeps the curve from looping at the tip.
    knots = np.concatenate([[0], np.sqrt(np.linalg.norm(np.diff(points, axis=0), axis=1)).cumsum()])
    curve = CubicSpline(knots, points, bc_type="natural")(np.linspace(0, knots[-1], 90))
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in curve)


def _label(x: int, y: int, words: str, anchor: str, pointing: Point | None = None) -> str:
    label = f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="#333">{escape(words)}</text>'
    if pointing is None:
        return label
    start = (x, y + 5) if pointing[1] > y else (x - 16, y - 14)
    return f'{label}<path d="M{start[0]} {start[1]}L{pointing[0]} {pointing[1]}" stroke="#333"/>'


def _arrow(shape: list[Point], move: Move) -> str:
    """Its head is at the place that the part should reach."""
    part, direction = move
    x, y = shape[_POINT_OF_PART[part]]
    place = f"translate({x} {y}) rotate({_DEGREES[direction]})"
    return f'<path d="M0 0l-14 -9v5.5H-36v7H-14v5.5z" transform="{place}" fill="#222" stroke="#fff"/>'
