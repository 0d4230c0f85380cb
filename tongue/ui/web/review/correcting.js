// Dragging a point of the learner's contour.
import { clamp } from "../dom.js";
import { SIDE } from "../screen.js";

const REACH = 12;

export function allowCorrecting(playback, desk) {
  const [screen] = playback.screens;
  const { canvas } = screen;
  const placeOf = (event) =>
    [event.offsetX, event.offsetY].map((v) => clamp((v * SIDE) / canvas.clientWidth, 0, SIDE) - 0.5);
  let held = null;
  canvas.onpointerdown = (event) => {
    if (!screen.showsPoints || !screen.clip.times.length) return;
    playback.pause();
    const [x, y] = placeOf(event);
    const gaps = screen.clip.points[screen.row].map((point) =>
      point[0] === null ? Infinity : Math.hypot(point[0] - x, point[1] - y),
    );
    const nearest = Math.min(...gaps);
    held = nearest < REACH ? { frame: screen.clip.frames[screen.row], point: gaps.indexOf(nearest) } : null;
    event.preventDefault(); // or the drag would select text, and scroll the page
    desk.hold(canvas);
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!held) return;
    held.place = screen.clip.points[screen.row][held.point] = placeOf(event);
    screen.draw();
  };
  canvas.onlostpointercapture = () => {
    desk.letGo(held?.place);
    if (held?.place) desk.act({ type: "MovePoint", ...held });
    held = null;
  };
}
