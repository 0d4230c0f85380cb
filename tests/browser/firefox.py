"""An ordinary Firefox, driven over WebDriver BiDi, with a private PulseAudio server as its microphone and loudspeaker.
Playwright drives only its own build of Firefox."""

import json
import os
import shutil
import subprocess
import time
from contextlib import ExitStack, contextmanager

from websockets.sync.client import connect

FIREFOX = os.environ.get("TONGUE_FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
PATIENCE = 90

_PREFERENCES = {
    "media.navigator.permission.disabled": True,  # as if the user had pressed Allow
    "network.dns.disabled": True,  # so that Firefox itself reaches no other host
    "intl.accept_languages": "ja",
}


def until(find, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, what()
        time.sleep(0.3)
    return found


@contextmanager
def _running(*command, env):
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


@contextmanager
def firefox(folder):
    """Gives a tab of a phone's width."""
    sound, address = folder / "audio.socket", folder / "WebDriverBiDiServer.json"
    env = os.environ | {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder), "PULSE_SERVER": f"unix:{sound}"}
    modules = [
        "module-null-sink sink_name=loudspeaker norewinds=1",
        "module-null-sink sink_name=room norewinds=1",
        "module-remap-source master=room.monitor source_name=microphone",
        f"module-native-protocol-unix socket={sound} auth-anonymous=1",
    ]
    (folder / "user.js").write_text("".join(f"user_pref({json.dumps(p)[1:-1]});\n" for p in _PREFERENCES.items()))
    with ExitStack() as stack:
        loads = [f"--load={module}" for module in modules]
        stack.enter_context(_running("pulseaudio", "-n", "--exit-idle-time=-1", *loads, env=env))
        choose = ["pactl", "set-default-source", "microphone"]
        until(lambda: subprocess.call(choose, env=env, timeout=PATIENCE) == 0, lambda: "PulseAudio did not start.")
        flags = "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port=0"
        stack.enter_context(_running(FIREFOX, *flags, env=env))
        port = json.loads(until(lambda: address.exists() and address.read_text(), lambda: "Firefox did not start."))
        socket = connect(f"ws://127.0.0.1:{port['ws_port']}/session", max_size=None, proxy=None)
        yield Tab(stack.enter_context(socket), env)


class Tab:
    def __init__(self, socket, env):
        self._socket, self._env, self._count = socket, env, 0
        self.script_errors = []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]
        self.do("browsingContext.setViewport", viewport={"width": 390, "height": 1300})

    def _call(self, method, **parameters):
        self._count += 1
        self._socket.send(json.dumps({"id": self._count, "method": method, "params": parameters}))
        while (answer := json.loads(self._socket.recv(PATIENCE))).get("id") != self._count:
            if answer["params"]["type"] == "javascript" and answer["params"]["level"] == "error":
                self.script_errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def do(self, method, **parameters):
        return self._call(method, context=self._context, **parameters)

    def _evaluate(self, script):
        answer = self._call("script.evaluate", expression=script, target={"context": self._context}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"]

    def value(self, script):
        """Of a string, a number or a truth."""
        return self._evaluate(script).get("value")

    def wait_for(self, script):
        until(lambda: self.value(f"Boolean({script})"), lambda: (script, self.value("document.body.innerText")))

    def sees(self, text):
        self.wait_for(f"document.body.innerText.includes({json.dumps(text)})")

    def click(self, selector, text=""):
        """With the mouse, on the first element of this kind that shows this text."""
        find = f"""[...document.querySelectorAll({json.dumps(selector)})]
            .find(node => node.checkVisibility() && node.innerText.includes({json.dumps(text)}))"""
        self.wait_for(f"document.querySelector('[data-test-script-state=notRunning]') && {find}")
        self.value(f"{find}.scrollIntoView({{block: 'center', behavior: 'instant'}})")
        target = {"type": "element", "element": {"sharedId": self._evaluate(find)["sharedId"]}}
        steps = [{"type": "pointerMove", "x": 0, "y": 0, "origin": target}]
        steps += [{"type": step, "button": 0} for step in ("pointerDown", "pointerUp")]
        self.do("input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])
        self.do("input.releaseActions")

    def hears(self, wav):
        """Play a file into the microphone."""
        subprocess.run(["paplay", "--device=room", wav], env=self._env, check=True, timeout=PATIENCE)
