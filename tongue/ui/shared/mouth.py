"""A sketch of how a sound is made: the mouth from the side, as SVG. The shapes are in data/cues/sketches.toml."""

from html import escape

import numpy as np
from scipy.interpolate import CubicSpline

from tongue.explanation.sketches import DIRECTIONS, Point, sketches, typical_roof
from tongue.feedback.cues import Move, topic_name
from tongue.feedback.translation import _
from tongue.ui.shared.parts import data_url

_HEAD = (
    "M0 0H288C294 22 322 44 318 58C314 68 298 66 294 74C292 84 {upper_lip} 270 110L268 94{roof}"
    "C82 98 80 86 76 83C70 80 66 92 66 110"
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


def mouth(sound: str, move: Move | None = None) -> str:
    """An <img> labelled in the current language, with an arrow for a `move`; empty for a sound with no sketch."""
    sketch, shapes = sketches().sounds.get(sound), sketches().shapes
    if sketch is None:
        return ""
    tongue = shapes[sketch.tongue]
    body = f"{_outline(tongue, sketch.jaw)}L170 {216 + sketch.jaw}Z"
    layers = [
        f'<path d="{body}" fill="#eea3a0" stroke="#b4504c" stroke-width="2.5"/>',
        head(typical_roof(), sketch.lips, sketch.jaw),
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
        layers.append(arrow(complex(*tongue[_POINT_OF_PART[move[0]]]), move[1]))
    layers += ['<rect y="250" width="360" height="50" fill="#fbf7f2"/>', _label(6, 268, " ".join(key), "start")]
    layers.append(_label(354, 268, _("a sketch"), "end"))
    described = _("The mouth from the side, making {sound}", sound=topic_name(sound))
    return picture(layers, (0, 0, 360, 276), described)


def picture(layers: list[str], box: tuple[int, int, int, int], described: str) -> str:
    """An <img> of a part of the drawing: its left, top, width and height."""
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{" ".join(map(str, box))}" font-family="sans-serif" '
        f'font-size="14" stroke-linejoin="round"><rect width="360" height="300" fill="#fbf7f2"/>{"".join(layers)}</svg>'
    )
    return f'<img class="mouth" alt="{escape(described)}" src="{data_url(svg.encode(), "image/svg+xml")}">'


def head(roof: np.ndarray, lips: str = "open", jaw: int = 0) -> str:
    """All but the tongue. `roof` is complex, from back to front."""
    (upper_lip, lower_lip), lowered = _LIPS[lips], f'transform="translate(0 {jaw})"'
    upper = _HEAD.format(upper_lip=upper_lip, roof=f"L{line(roof[::-1])}")
    return (
        f'<g fill="#ecd9c6" stroke="#8c7560" stroke-width="1.5"><path d="{upper}"/>'
        f'<path {lowered} d="{_JAW.format(lower_lip=lower_lip)}"/>'
        '<path fill="#fff" d="M253 100L268 94L270 125L264 127Z"/>'
        f'<path {lowered} fill="#fff" d="M246 164L262 166L261 135L255 134Z"/></g>'
    )


def line(points: np.ndarray) -> str:
    """Complex points as the numbers of a path."""
    return " ".join(f"{point.real:.1f} {point.imag:.1f}" for point in points)


def smooth(points: np.ndarray, count: int) -> np.ndarray:
    """A curve through complex points. Spacing the knots by the root of their distance keeps it from looping."""
    knots = np.concatenate([[0], np.sqrt(abs(np.diff(points)) + 1e-6).cumsum()])
    return np.asarray(CubicSpline(knots, points, bc_type="natural")(np.linspace(0, knots[-1], count)))


def _outline(shape: list[Point], jaw: int) -> str:
    """A smooth path from the foot of the root, over the tip, to the floor of the mouth."""
    return f"M{line(smooth(np.array([(106, 218 + jaw), *shape, (228, 186 + jaw)]) @ (1, 1j), 90))}"


def _label(x: int, y: int, words: str, anchor: str, pointing: Point | None = None) -> str:
    label = f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="#333">{escape(words)}</text>'
    if pointing is None:
        return label
    start = (x, y + 5) if pointing[1] > y else (x - 16, y - 14)
    return f'{label}<path d="M{start[0]} {start[1]}L{pointing[0]} {pointing[1]}" stroke="#333"/>'


def arrow(goal: complex, direction: str) -> str:
    """Its head is at the place that a part of the tongue should reach."""
    place = f"translate({goal.real:.0f} {goal.imag:.0f}) rotate({np.angle(DIRECTIONS[direction], deg=True):.0f})"
    return f'<path d="M0 0l-14 -9v5.5H-36v7H-14v5.5z" transform="{place}" fill="#222" stroke="#fff"/>'
