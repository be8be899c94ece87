// Building blocks. Text only ever enters the page as text nodes.

/** @typedef {Node | string | false | 0 | null | undefined} Piece Falsy ones are left out. */
/** @typedef {Piece | Piece[]} Child */
/**
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>}
 * Attributes
 */

const ICONS = {
  thumb: "M7 11v9H4v-9zM7 11l4-8c1.5 0 2.5 1 2.5 2.5V9h5a2 2 0 0 1 2 2.4l-1.4 7A2 2 0 0 1 17 20H7",
  save: "M6 4h12v17l-6-4.5L6 21z",
  pencil: "M4 20l1-5L16 4l4 4L9 19z",
  cross: "M5 5l14 14M19 5 5 19",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
};

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(node, { [name]: value });
    else if (value !== undefined) node.setAttribute(name, `${value}`);
  }
  fill(node, ...children);
  return node;
}

/** @param {Element} node @param {Child[]} children */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat().flatMap((child) => child || []));
}

/**
 * Even the same text, set again, makes the browser lay it out anew.
 * @param {Element} node
 * @param {string} text
 */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS(svg.namespaceURI, "path");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/** @param {MathTree} tree @returns {Element} */
function math([tag, ...children]) {
  const node = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
  if (tag === "mo") node.setAttribute("stretchy", "false");
  node.append(...children.map((child) => (Array.isArray(child) ? math(child) : child)));
  return node;
}

/** @param {Segment[]} segments */
export function rich(segments) {
  return segments.map((segment) => {
    if (typeof segment === "string") return segment;
    if ("math" in segment) return math(segment.math);
    if ("part" in segment) return el("b", { class: "role" }, segment.part);
    if ("up" in segment) return el("mark", {}, segment.up);
    return el("mark", { class: "down", title: "Lowers this paper" }, segment.down);
  });
}

/** @param {string} url @param {Child[]} children */
export function link(url, ...children) {
  if (!/^https?:\/\//.test(url)) return el("span", {}, ...children);
  return el("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, ...children);
}

/**
 * The second click of a double click would take the first one back, so it does nothing.
 * @param {Attributes} attributes
 * @param {() => unknown} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (event.detail < 2) action();
  };
  return el("button", { type: "button", ...attributes, onclick }, ...children);
}

/**
 * A link that shows and hides `target`.
 * @param {HTMLElement} target
 * @param {string} label
 */
export function disclosure(target, label) {
  const toggle = () => {
    target.hidden = !target.hidden;
    node.ariaExpanded = `${!target.hidden}`;
  };
  const node = button(
    { class: "link", "aria-controls": target.id, "aria-expanded": !target.hidden },
    toggle,
    label,
  );
  return node;
}
