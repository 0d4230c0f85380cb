"""How to record: the steps, and simulated pictures of a good scan and the usual bad ones."""

from functools import cache

from tongue.core.paths import SHIPPED
from tongue.ui.shared.parts import data_url

STEPS = """
1. Set the scanner to a depth of about 8 cm and 30 frames a second or more. Record its screen and a microphone,
   in a quiet room.
2. Put gel on the probe and hold it under the chin, on the midline, to show the tongue from the side.
3. Tilt it until the bright line of the tongue lies between two dark shadows: the hyoid bone’s and the jaw’s.
4. Keep the probe still against the head for the whole reading. A headset helps most.
5. Ask for an ordinary pace. After a slip, the reader can say the word again: the last attempt counts.

For English you need no native speakers: Tongue has a built-in model. Their recordings, if you have some, give students
a real person to hear and watch. With no scanner, audio alone is judged too.
"""

SCANS = {
    "good": ("✓ A good scan", "One thin, bright line runs from the root to the tip, in the middle of the fan."),
    "dry": ("✗ Dark streaks", "Air is under the probe. Add gel, and press a little more firmly."),
    "tilted": ("✗ The tongue runs off one side", "The probe is tilted. Rock it until both ends are in view."),
    "off-midline": (
        "✗ A double or blurred line",
        "The probe is off the midline, or twisted. Line it up with the nose.",
    ),
    "too-deep": ("✗ A tiny tongue", "The depth is too great. Reduce it until the tongue fills most of the fan."),
    "too-bright": ("✗ Everything is bright", "The gain is too high. Turn it down until only the line is white."),
}
"""By the name of the picture in data/guide/, which `tongue.demo.guide` draws."""


@cache
def scans() -> str:
    """The pictures with their captions, as HTML."""
    figures = []
    for name, (title, remedy) in SCANS.items():
        source = data_url((SHIPPED / "data" / "guide" / f"{name}.jpg").read_bytes(), "image/jpeg")
        picture = f'<img alt="A simulated scan: {title[2:]}" src="{source}">'
        figures.append(f"<figure>{picture}<figcaption><b>{title}</b><br>{remedy}</figcaption></figure>")
    return f'<div class="scans">{"".join(figures)}</div>'
