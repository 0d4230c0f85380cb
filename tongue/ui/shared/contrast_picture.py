"""An explanation as HTML in the current language: the student's two sounds in a mouth, beside a choice of targets."""

from collections.abc import Sequence
from html import escape

import numpy as np

from tongue.explanation.contrast import PARTS, Explanation, Tokens
from tongue.feedback.cues import MOVES, topic_name
from tongue.feedback.translation import N_, _
from tongue.ui.shared.mouth import arrow, head, line, picture, smooth

_INKS = ("#D55E00", "#0072B2")
_DASHES = ("none", "7 4")
_BOX = (56, 34, 256, 196)
_JAW = 14
_CURVE_POINTS = 32
_TARGETS = {"natives": N_("Model"), "bunched": N_("Bunched r"), "tip-up": N_("Tip-up r")}


def sentence(explanation: Explanation) -> str:
    """What the measurement supports; empty if that is nothing."""
    first, *others = (topic_name(tokens.sound) for tokens in explanation.own)
    if correction := explanation.correction:
        return _(
            "{correction} In {count} of these sounds it was, on average, about {mm} mm from the target.",
            correction=_(MOVES[correction.move]),
            count=correction.tokens,
            mm=round(correction.mm),
        )
    if explanation.state == "merged":
        return _("Your tongue has nearly the same shape for {one} and {other}.", one=first, other=others[0])
    if explanation.state == "apart":
        return _("Your tongue has different shapes for {one} and {other}.", one=first, other=others[0])
    return ""


def contrast_picture(explanation: Explanation, speaker: str, references: Sequence[str]) -> str:
    """`speaker` labels the student's picture, and `references` are the labels of the native recordings."""
    own = [_spread(tokens, ink) for tokens, ink in zip(explanation.own, _INKS, strict=False)]
    own += _means([tokens.shapes.mean(axis=0) for tokens in explanation.own])
    if correction := explanation.correction:
        part, direction = correction.move
        own.append(arrow(explanation.targets["natives"][0][PARTS[part]].mean(), direction))
    choices: list[str] = []
    for name, shapes in explanation.targets.items():
        label = references[name] if isinstance(name, int) else _(_TARGETS[name])
        drawn = _mouth(explanation, _means(shapes), label)
        radio = f'<input type="radio" name="shape"{"" if choices else " checked"}>'
        choices.append(f"<label>{radio}<span>{escape(label)}</span>{drawn}</label>")
    key = [
        f'<span class="sound-{index}">{escape(topic_name(tokens.sound))} × {len(tokens.shapes)}</span>'
        for index, tokens in enumerate(explanation.own)
    ]
    roof = _("The palate was traced.") if explanation.roof.is_own else _("The mouth is a typical one.")
    return (
        '<div class="explanation">'
        f"<figure>{_mouth(explanation, own, speaker)}<figcaption>{escape(speaker)}</figcaption>"
        f"</figure><form>{''.join(choices)}</form>"
        f"<p>{''.join(key)}<small>{escape(_('Shading shows the spread.'))} {escape(roof)}</small></p></div>"
    )


def _mouth(explanation: Explanation, layers: list[str], label: str) -> str:
    sounds = ", ".join(topic_name(tokens.sound) for tokens in explanation.own)
    described = _("The mouth from the side, making {sound}", sound=sounds)
    return picture([head(explanation.roof.points, jaw=_JAW), *layers], _BOX, f"{label}: {described}")


def _means(shapes: Sequence[np.ndarray]) -> list[str]:
    """The first is drawn on top, over the body of its tongue. A dot marks each tip."""
    curves = [smooth(shape, _CURVE_POINTS) for shape in shapes]
    layers = [
        f'<path d="M{line(curve)}" fill="none" stroke="{ink}" stroke-width="3.5" stroke-dasharray="{dashes}"/>'
        f'<circle cx="{curve[-1].real:.0f}" cy="{curve[-1].imag:.0f}" r="4" fill="{ink}"/>'
        for curve, ink, dashes in zip(curves, _INKS, _DASHES, strict=False)
    ]
    body = f'<path d="M104 226L{line(curves[0])}Q222 150 234 188Q180 224 104 226" fill="#eea3a0" opacity="0.35"/>'
    return [body, *reversed(layers)]


def _spread(tokens: Tokens, ink: str) -> str:
    """A band of one standard deviation on each side of the mean."""
    if len(tokens.shapes) < 2:
        return ""
    mean = tokens.shapes.mean(axis=0)
    across = 1j * np.exp(1j * np.angle(np.gradient(mean)))
    spread = ((tokens.shapes - mean) / across).real.std(axis=0, ddof=1) * across
    band = np.concatenate([smooth(mean + spread, _CURVE_POINTS), smooth(mean - spread, _CURVE_POINTS)[::-1]])
    return f'<path d="M{line(band)}Z" fill="{ink}" opacity="0.2"/>'
