// Building elements. Strings only ever become text nodes: the page's policy forbids parsing them as HTML.

/** `el("p.note", { title: "…", onclick }, "text", child)`. Children that are null or false are left out. */
export function el(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, content);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

export const button = (label, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, label);

export const field = (label, control) => el("label.field", el("span", label), control);

export const tick = (label, box) => el("label.tick", box, label);

export const checkbox = (attributes = {}) => el("input", { type: "checkbox", ...attributes });

/** `choices` are [value, label]. The choice stays where it is still on offer. */
export function offer(select, choices) {
  const chosen = select.value;
  fill(
    select,
    choices.map(([value, label]) => el("option", { value }, label)),
  );
  if (choices.some(([value]) => value === chosen)) select.value = chosen;
  return select;
}

export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    return submit();
  };
  return el(`form${selector}`, { onsubmit }, children);
}

/** What a view shows while it has nothing else. */
export const empty = (title, ...rest) => el(".empty", el("h2", title), rest);

/** A modal dialog, gone from the document once closed. */
export function showDialog(title, ...children) {
  const dialog = el("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  const close = button("Close", () => dialog.close(), { class: "quiet close" });
  document.body.append(fill(dialog, el("h2", title), children, close));
  dialog.showModal();
  return dialog;
}

/** A canvas's context, cleared, with one unit to a CSS pixel on any screen. */
export function freshContext(canvas) {
  const [width, height, scale] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
  const pixels = [width, height].map((side) => Math.round(side * scale));
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
  const pen = canvas.getContext("2d");
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  pen.clearRect(0, 0, width, height);
  return { pen, width, height };
}

const colours = {};

export const colour = (name) =>
  (colours[name] ??= getComputedStyle(document.documentElement).getPropertyValue(`--${name}`));

export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
