// Elements are only ever built from parts, so text from an address or a file stays text.

const SVG = "http://www.w3.org/2000/svg";

/** @type {(id: string) => any} index.html has it, and says what kind of element it is. */
export const byId = (id) => document.getElementById(id);

/** Of `attributes`, `onclick` is a function and `variables` are for CSS. False ones are left out. */
function fill(made, { onclick = null, variables = {}, ...attributes }, children) {
  made.onclick = onclick;
  for (const [name, value] of Object.entries(variables)) made.style.setProperty(`--${name}`, value);
  for (const [name, value] of Object.entries(attributes)) {
    if (isShown(value)) made.setAttribute(name, value);
  }
  made.append(...children.flat(Infinity).filter(isShown));
  return made;
}

const isShown = (value) => value !== false && value !== null && value !== undefined;

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

export const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

export const badge = (game, side) => html("span", { class: `badge p${side + 1}` }, game.sides[side]);

/** Gives an element new content, but keeps what is unchanged, and so the focus and a click under way. */
export function show(id, ...content) {
  patch(byId(id), html("div", {}, content));
}

function patch(parent, model) {
  const [old, wanted] = [[...parent.childNodes], [...model.childNodes]];
  for (const extra of old.slice(wanted.length)) extra.remove();
  wanted.forEach((fresh, index) => {
    const kept = old[index];
    if (!kept) parent.append(fresh);
    else if (kept.nodeName !== fresh.nodeName) kept.replaceWith(fresh);
    else if (kept.nodeType !== Node.TEXT_NODE) patchElement(kept, fresh);
    else if (kept.data !== fresh.data) kept.data = fresh.data;
  });
}

function patchElement(kept, fresh) {
  for (const name of kept.getAttributeNames()) if (!fresh.hasAttribute(name)) kept.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (kept.getAttribute(name) === value) continue;
    // The content security policy forbids the attribute, but not the object.
    if (name === "style") kept.style.cssText = value;
    else kept.setAttribute(name, value);
  }
  kept.onclick = fresh.onclick;
  patch(kept, fresh);
}

/** Scrolls a box, and not the page, until its current item can be seen. */
export function revealCurrent(id) {
  const box = byId(id);
  const item = box.querySelector("[aria-current]");
  if (!item || box.revealed === item) return;
  box.revealed = item;
  box.scrollTop += item.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 2 + 16;
}
