// A double click is one click, on every button and link. Its second half would otherwise repeat the action, or land on
// whatever has taken the button's place.
const MEANT_TO_REPEAT = '[data-repeats], [data-testid="stNumberInput"] button';
// Milliseconds. A browser does not count taps, or presses of Enter, as a double click.
const DOUBLE_PRESS = 500;

export default function () {
  if (window.guardsClicks) return;
  window.guardsClicks = true;
  let last = {};
  addEventListener(
    "click",
    (event) => {
      const control = event.target.closest?.("a[href], button, summary");
      if (!event.isTrusted || !control || control.matches(MEANT_TO_REPEAT)) return;
      const again = control === last.control && event.timeStamp - last.time < DOUBLE_PRESS;
      last = { control: control.closest(".stButton button"), time: event.timeStamp };
      if (event.detail < 2 && !again) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    },
    { capture: true },
  );
}
