// A student's player: a button under each speaker, and a choice of speed. All its words come from the caller.
import { button, checkbox, decoded, element } from "./dom.js";
import { Playback } from "./playback.js";

const SLOW = 0.4;

function simplePlayer({ clips, at, wording }) {
  const playback = new Playback(wording);
  playback.load(clips, at);
  const { moments } = clips[0];
  playback.screens.forEach((screen, heard) => {
    const play = async () => (await playback.play(heard, moments[0], moments.at(-1))) && playback.seek(at);
    screen.figure.append(button(`▶ ${wording.play}`, play, { "aria-label": `${wording.play}: ${screen.clip.label}` }));
  });
  const slow = checkbox(wording.slow, false, (on) => (playback.speed = on ? SLOW : 1));
  const root = element("div", { class: "player" }, playback.node, element("div", { class: "controls" }, slow));
  return Object.assign(root, { playback });
}

export default function ({ data, parentElement }) {
  const shown = decoded(data);
  if (parentElement.version !== shown.version) {
    parentElement.version = shown.version;
    parentElement.player?.remove();
    parentElement.player = parentElement.appendChild(simplePlayer(shown));
  }
  if (shown.tap && shown.tap !== parentElement.tap) parentElement.player.querySelector("figure button").click();
  parentElement.tap = shown.tap;
}
