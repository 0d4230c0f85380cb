// Making elements. Text is always added as text, never as HTML.
const SVG_TAGS = new Set(["svg", "path", "rect", "line", "text", "g"]);

// A name that starts with "on" is a handler. Attributes and children that are null, undefined or false are left out.
export function element(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (isGiven(value)) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(isGiven));
  return node;
}

function isGiven(value) {
  return value !== null && value !== undefined && value !== false;
}

export function button(label, onclick, attributes = {}) {
  return element("button", { type: "button", onclick, ...attributes }, label);
}

export function checkbox(label, checked, change) {
  return element(
    "label",
    {},
    element("input", { type: "checkbox", checked, onchange: (event) => change(event.target.checked) }),
    label,
  );
}

// `options` are pairs of a value and its label.
export function dropdown(label, options, chosen, change) {
  const choices = options.map(([value, text]) => element("option", { selected: value === chosen }, text));
  return element(
    "select",
    { "aria-label": label, onchange: (event) => change(options[event.target.selectedIndex][0]) },
    choices,
  );
}

export function problemNotice(sign, sentence) {
  return sentence && element("div", { class: "notice error", role: "alert" }, element("b", {}, sign), sentence);
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// Fill `node` again only if `inputs` have changed, so that an answer from the server does not swallow a click.
// The keyboard's focus stays on the control in the same place.
export function redraw(node, inputs, children) {
  const state = JSON.stringify(inputs);
  if (node.drawn === state) return;
  const controls = () => [...node.querySelectorAll("button, input, select, [tabindex]")];
  const focused = controls().indexOf(document.activeElement);
  node.drawn = state;
  node.replaceChildren(...[children()].flat(Infinity).filter(isGiven));
  controls()[focused]?.focus({ preventScroll: true });
}

// What `parts.component` sent.
export function decoded(data) {
  return JSON.parse(new TextDecoder().decode(data));
}

export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}
