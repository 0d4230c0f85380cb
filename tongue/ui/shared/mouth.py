"""Two tongue shapes inside a schematic side view of the mouth, as SVG."""

import numpy as np

from tongue.feedback.advice import PART_OF_RAY
from tongue.feedback.results import Advice
from tongue.tracking.msd import spline
from tongue.ui.shared.parts import data_url

_ROOT, _TIP = complex(92, -182), complex(236, -128)
"""Where a usual contour's two ends are drawn, with y up."""

_HEAD = """<rect width="340" height="290" rx="10" fill="#fbf7f2"/>
<g fill="#ecd9c6" stroke="#8c7560" stroke-width="1.5" stroke-linejoin="round">
<path d="M10 10H286C292 30 322 56 318 68C314 76 296 74 296 82C298 94 310 104 302 113C294 118 280 112 272 104
L258 96C240 92 232 62 186 54C140 48 100 62 78 88C66 104 58 96 56 110C54 150 56 200 62 246H10Z"/>
<path d="M302 146C310 156 296 168 294 180C298 200 304 222 284 234C250 246 170 238 140 246H96C96 230 100 216 112 212
C160 214 220 200 256 164L272 158C280 148 294 142 302 146Z"/>
<path fill="#fff" d="M258 96L272 104L274 124L266 120ZM256 164L272 158L268 138L262 142Z"/></g>"""


def mouth(advice: Advice) -> str:
    """An <img>. The learner's tongue is solid and the native's is dashed, and an arrow points from one to the other."""
    assert advice.departure
    mine, native = (_place(np.array(shape)) for shape in (advice.departure.mine, advice.departure.native))
    body = f"{_path(mine)}Q{mine[-1, 0] + 28:.0f} {mine[-1, 1] + 18:.0f} 232 184C190 210 150 214 112 212Z"
    svg = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 340 290"
font-family="sans-serif" font-size="13">{_HEAD}
<path d="{body}" fill="#f6d9b0" opacity=".7"/>
<g fill="none" stroke-width="3.5" stroke-linecap="round">
<path d="{_path(mine)}M14 264h26" stroke="#C77C00"/>
<path d="{_path(native)}M96 264h26" stroke="#0072B2" stroke-dasharray="6 7"/></g>
{_arrow(mine, native, advice.part)}
<g fill="#333"><text x="46" y="268">mine</text><text x="128" y="268">native</text>
<text x="330" y="268" text-anchor="end" font-style="italic">schematic, not to scale</text>
<text x="310" y="134" font-size="11">lips</text><text x="14" y="200" font-size="11">throat</text></g></svg>"""
    source = data_url(svg.encode(), "image/svg+xml")
    return f'<img class="mouth" alt="A schematic mouth, with my tongue and a native speaker’s" src="{source}">'


def _place(shape: np.ndarray) -> np.ndarray:
    points = (_ROOT + _TIP) / 2 + (shape @ (1, 1j)) * (_TIP - _ROOT)
    return np.column_stack([points.real, -points.imag])


def _path(points: np.ndarray) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in spline(points, 40))


def _arrow(mine: np.ndarray, native: np.ndarray, part: str) -> str:
    gaps = (native - mine) @ (1, 1j) * (part == PART_OF_RAY)
    ray = abs(gaps).argmax()
    if not gaps[ray]:
        return ""
    x, y = native[ray]
    turn, length = np.degrees(np.angle(gaps[ray])), max(30, abs(gaps[ray]))
    shape = f"M0 0l-11 -7v4.5H{-length:.0f}v5H-11v4.5z"
    return f'<path d="{shape}" transform="translate({x:.0f} {y:.0f}) rotate({turn:.0f})" fill="#222" stroke="#fff"/>'
