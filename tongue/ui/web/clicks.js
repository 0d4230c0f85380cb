// A double click is one click, on every button and link. Its second half would otherwise repeat the action, or land on
// whatever has taken the button's place.
const MEANT_TO_REPEAT = '[data-repeats], [data-testid="stNumberInput"] button';

export default function () {
  if (window.guardsClicks) return;
  window.guardsClicks = true;
  addEventListener(
    "click",
    (event) => {
      const control = event.target.closest?.("a[href], button, summary");
      if (event.detail < 2 || !control || control.matches(MEANT_TO_REPEAT)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    },
    { capture: true },
  );
}
