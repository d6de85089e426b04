// Elements are only ever built from parts, so text from an address or a file stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function withVariables(target, variables) {
  for (const [name, value] of Object.entries(variables)) target.style.setProperty(`--${name}`, value);
  return target;
}

export function badge(game, side) {
  return element("span", `badge p${side + 1}`, game.sides[side]);
}
