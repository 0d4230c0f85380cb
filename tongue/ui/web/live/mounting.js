// Keep one live part for as long as its page is open. Streamlit calls a component again whenever its data changes.
import { decoded } from "../dom.js";

export function mountLive({ data, parentElement, setTriggerValue }, Part) {
  if (!parentElement.livePart) {
    const part = (parentElement.livePart = new Part());
    parentElement.append(Object.assign(part.node, { live: part }));
    // A press redraws the buttons, so an Enter that is held would go on to press whichever takes its place.
    part.node.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
    const watch = setInterval(() => {
      if (part.node.isConnected) return;
      clearInterval(watch);
      part.close();
    }, 250);
  }
  parentElement.livePart.tellPage = setTriggerValue;
  parentElement.livePart.load(decoded(data));
}
