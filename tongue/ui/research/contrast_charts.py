"""Two mean contours with their bands, and their difference."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from tongue.school.studies.contrast import Contrast, Mean
from tongue.tracking.msd import spline
from tongue.trajectories.bands import Estimate
from tongue.ui.research.figures import COLOURS, GREY, plain, shade, style

_MOST_PALATES = 12


def _unit(found: Contrast) -> str:
    return "assumed mm" if found.assumed_scale else "mm"


def mean_contours(found: Contrast, labels: Sequence[str]) -> go.Figure:
    figure = go.Figure()
    for index, (label, mean) in enumerate(zip(labels, found.means, strict=True)):
        if mean.has_band:
            inner, outer = map(spline, mean.edges)
            x, y = np.vstack([inner, outer[::-1]]).T
            shade(figure, x, y, style(index)["color"])
        elif mean.band.units > 1:
            for x, y in (spline(member).T for member in mean.members):
                thin = style(index) | {"width": 1}
                figure.add_scatter(x=x, y=y, mode="lines", line=thin, opacity=0.6, showlegend=False, hoverinfo="skip")
        x, y = spline(mean.contour).T
        figure.add_scatter(x=x, y=y, name=plain(label, 70), mode="lines", line=style(index) | {"width": 2.5})
    for index, palate in enumerate(found.palates[:_MOST_PALATES]):
        line = {"color": GREY, "width": 2 if len(found.palates) == 1 else 1}
        figure.add_scatter(x=palate[:, 0], y=palate[:, 1], name="palate", mode="lines", line=line, showlegend=not index)
    return figure.update_layout(
        height=430,
        xaxis={"title": f"root to tip ({_unit(found)})", "zeroline": False},
        yaxis={"title": f"height ({_unit(found)})", "scaleanchor": "x", "zeroline": False},
    )


def difference(found: Contrast) -> go.Figure:
    mean, margin, differs = found.difference.mean, found.difference.margin(), found.differs
    points = np.arange(len(mean))
    figure = go.Figure()
    if np.isfinite(margin).all():
        shade(figure, np.r_[points, points[::-1]], np.r_[mean - margin, (mean + margin)[::-1]], COLOURS[2])
    figure.add_scatter(x=points, y=mean, name="B less A", mode="lines", line={"color": COLOURS[2]})
    marker = {"symbol": "diamond", "size": 11, "color": COLOURS[5]}
    figure.add_scatter(x=points[differs], y=mean[differs], name="differs", mode="markers", marker=marker)
    return figure.update_layout(
        height=430,
        showlegend=True,
        xaxis={"title": "point, from the root (0) to the tip (10)", "dtick": 1},
        yaxis={"title": f"B outside A ({_unit(found)})", "zeroline": True, "zerolinecolor": GREY},
    )


def caption(found: Contrast, labels: Sequence[str]) -> str:
    """What the figures are of, and how far they reach."""
    sentences = ["Simulated data."] if found.simulated else []
    sentences += [_side(label, mean) for label, mean in zip(labels, found.means, strict=True)]
    if found.left_out:
        codes = ", ".join(speaker.code for speaker in found.left_out)
        sentences.append(f"Left out, for want of tokens on both sides: {codes}.")
    sentences.append(f"The difference has {_band(found.difference)}.{_scope(found)}")
    sentences.append("Diamonds mark the points that differ, allowing for 11 tests.")
    sentences.append("Contours are from the middle of each phone, and lessons are scaled to their mean size.")
    if found.assumed_scale:
        sentences.append("The scale of at least one lesson is assumed, so the millimetres are approximate.")
    trackers = sorted({lesson.tracker for mean in found.means for lesson in mean.lessons})
    return " ".join([*sentences, f"Tracker: {', '.join(trackers)}."])


def _scope(found: Contrast) -> str:
    """What a difference that is not over speakers cannot show."""
    if found.difference.level == "speaker":
        return ""
    first, second = (mean.lessons[0] for mean in found.means)
    if first.speaker.id != second.speaker.id:
        return " It is of one speaker on each side, so it cannot tell their speech from their anatomy."
    if found.difference.level == "word" and first.id != second.id:
        return " It is of one lesson on each side, so it cannot tell a change of speech from a change of probe."
    return " It is of one speaker, and says nothing of others."


def _side(label: str, mean: Mean) -> str:
    codes = sorted({lesson.speaker.code for lesson in mean.lessons})
    who = ", ".join(codes) if len(codes) <= 6 else f"{len(codes)} speakers"
    lessons = (
        f"{len(mean.lessons)} lessons" if len(mean.lessons) > 1 else f"the lesson of {mean.lessons[0].recorded_on}"
    )
    tokens = f"{mean.tokens:,} tokens" if mean.tokens > 1 else "one token"
    spread = _band(mean.band)
    if mean.band.units > 1 and not mean.has_band:
        spread = f"a thin line for each of the {mean.band.units} {mean.band.level}s, in place of a band over so few"
    return f"{label} ({tokens} by {who}, in {lessons}), with {spread}."


def _band(estimate: Estimate) -> str:
    if not np.isfinite(estimate.standard_error).all():
        return "no band, for want of a second word"
    return f"a 95% band over {estimate.units} {estimate.level}s"
