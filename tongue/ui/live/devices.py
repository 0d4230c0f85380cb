"""What both pages give `web/live/devices.js`: the way to the live route, and its words."""

from tongue.feedback.translation import _, current_language
from tongue.ui.live.route import PATH
from tongue.ui.shared import access
from tongue.ui.shared.parts import web_file


def devices_data(*, teacher: bool) -> dict[str, object]:
    """Only a teacher is offered pictures, so the scripts have their own English for those."""
    return {
        "path": PATH,
        "token": access.token(),
        "language": current_language(),
        "teacher": teacher,
        "worker": web_file("live/worker.js"),
        "worklet": web_file("live/worklet.js"),
        "wording": device_wording(),
    }


def device_wording() -> dict[str, str]:
    return {
        "start": _("Turn on the microphone"),
        "stop": _("Turn off"),
        "starting": _("Starting. If the browser asks, choose Allow."),
        "microphone": _("Microphone"),
        "level": _("How loud you are"),
        "problem": _("Problem"),
        "insecure": _(
            "Browsers allow a microphone only at an address that starts with https. Ask your teacher for one."
        ),
        "refused": _(
            "The browser is not allowed to use the microphone. Press the icon beside this page’s address, allow "
            "it, and try again."
        ),
        "absent": _("No microphone was found. Plug one in, and try again."),
        "busy": _("The device could not be opened. Close other programs that use it, and try again."),
        "unplugged": _("A device was unplugged. Plug it in, and turn it on again."),
        "lost": _("The connection to Tongue was lost."),
        "clipping": _("Too loud: move the microphone away a little, or turn it down."),
        "silent": _("The microphone hears nothing. Check that it is not muted, or choose another."),
        "noSamples": _("No audio is coming from the microphone. Wait, or turn it off and on."),
        "suspended": _(
            "The browser has paused the audio. Tap this page. If that does not help, connect earphones or a "
            "loudspeaker."
        ),
        "noReceipts": _("Tongue is not answering. Stop speaking until this message goes, and check the network."),
        "narrowBand": _(
            "This microphone gives only telephone quality, as Bluetooth headsets do, so “s”, “f” and “th” may be "
            "misjudged. Use the built-in microphone, or one with a cable."
        ),
    }
