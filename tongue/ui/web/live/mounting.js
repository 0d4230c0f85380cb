// Keep one live part for as long as its page is open. Streamlit calls a component again whenever its data changes.
import { decoded } from "../dom.js";

// A click redraws the buttons, so the second half of a double click, or a key that is held, would press another.
function pressOnce(node) {
  const ignoreRepeat = (event) => {
    if (!(event.detail > 1 || (event.repeat && event.key === "Enter")) || event.target.closest("input")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const type of ["mousedown", "click", "keydown"]) node.addEventListener(type, ignoreRepeat, { capture: true });
}

export function mountLive({ data, parentElement, setTriggerValue }, Part) {
  if (!parentElement.livePart) {
    const part = (parentElement.livePart = new Part());
    parentElement.append(Object.assign(part.node, { live: part }));
    pressOnce(part.node);
    const watch = setInterval(() => {
      if (part.node.isConnected) return;
      clearInterval(watch);
      part.close();
    }, 250);
  }
  parentElement.livePart.tellPage = setTriggerValue;
  parentElement.livePart.load(decoded(data));
}
