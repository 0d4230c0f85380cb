// HTML that the server has escaped, whose links open a lesson without loading the app again.
import { decoded } from "./dom.js";

export default function ({ data, parentElement, setTriggerValue }) {
  const root = (parentElement.root ??= parentElement.appendChild(document.createElement("div")));
  const html = decoded(data);
  if (root.shown !== html) root.innerHTML = root.shown = html;
  root.onclick = (event) => {
    const link = event.target.closest("a[href]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setTriggerValue("followed", Object.fromEntries(new URL(link.href).searchParams));
  };
}
