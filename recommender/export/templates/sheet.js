// The sheet's ticks, thumbs and notes, and what is on now. library/sheet_marks.py reads them back.

/** @typedef {"seen" | "thumb" | "note"} Kind */
/** @typedef {{value: number | string, at: number, was: number}} Mark `was` is the sheet's thumb. */
/** @typedef {{title: string} & Partial<Record<Kind, Mark>>} Marked */
/** @typedef {{device: string, papers: Record<string, Marked>}} Stored */

/** @param {string} selector @param {ParentNode} within @returns {any} */
const one = (selector, within = document) => within.querySelector(selector);
/** @param {string} selector @param {ParentNode} within @returns {any[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const { profile, heading } = one("main").dataset;
// A later sheet of the same conference goes on with the same marks.
const KEY = JSON.stringify([heading, profile, document.title]);
const UNKEPT = "This browser does not keep marks. Save or copy yours before you close the sheet.";

/** @type {Stored} */
let stored = { device: Math.random().toString(36).slice(2), papers: {} };
let isKept = true;

/** Reads first, since another tab may have written. @param {() => void} change */
function update(change = () => {}) {
  try {
    if (isKept) stored = JSON.parse(localStorage.getItem(KEY) ?? "null") ?? stored;
  } catch {
    isKept = false;
  }
  change();
  try {
    localStorage.setItem(KEY, JSON.stringify(stored));
  } catch {
    isKept = false;
  }
  draw();
}

/** @param {any} visit @param {Kind} kind @param {number | string} value */
function mark(visit, kind, value) {
  update(() => {
    const { id, thumb } = visit.dataset;
    const marked = stored.papers[id] ?? { title: one(".title", visit).textContent };
    const at = Math.max(Date.now(), (marked[kind]?.at ?? 0) + 1); // even if the clock goes back
    stored.papers[id] = { ...marked, [kind]: { value, at, was: Number(thumb) } };
  });
}

/** @param {any} visit @param {Kind} kind */
function shown(visit, kind) {
  const own = stored.papers[visit.dataset.id]?.[kind];
  if (kind !== "thumb") return own?.value ?? "";
  const onSheet = Number(visit.dataset.thumb); // it is the later one, if it has changed
  return own?.was === onSheet ? own.value : onSheet;
}

function draw() {
  for (const visit of all(".visit")) {
    for (const button of all("[data-mark]", visit)) {
      const { mark: kind, value } = button.dataset;
      button.setAttribute("aria-pressed", shown(visit, kind) === Number(value));
    }
    const box = one("textarea", visit);
    if (box.value !== shown(visit, "note")) box.value = shown(visit, "note");
  }
  const count = Object.keys(stored.papers).length;
  one("#count").textContent = `You marked ${count} paper${count === 1 ? "" : "s"}.`;
  one("#text").value = asText();
  one("#copy").textContent = "Copy as text";
  Object.assign(one("#unkept"), { hidden: isKept, textContent: UNKEPT });
}

// Mail and chat programs wrap lines and curl quotes, which does no harm to Base64.
function asText() {
  const bytes = new TextEncoder().encode(JSON.stringify({ profile, ...stored }));
  const code = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return [`${heading} (`, ...(code.match(/.{1,64}/g) ?? []), ")\n"].join("\n");
}

function drawNowAndNext() {
  const now = Date.now();
  const sessions = all("section[data-start]");
  const [started, ended] = ["start", "end"].map(
    (end) => (/** @type {any} */ session) => Date.parse(session.dataset[end]) <= now,
  );
  const on = sessions.filter((session) => started(session) && !ended(session));
  const next = sessions.find((session) => !started(session))?.dataset.start;
  const lines = [
    ...on.map((session) => lineFor("Now", session)),
    ...sessions.filter((s) => s.dataset.start === next).map((s) => lineFor("Next", s)),
  ];
  for (const session of sessions) session.classList.toggle("is-on", on.includes(session));
  one("#now").replaceChildren(...(lines.length ? lines : ["All these sessions are over."]));
  one("#now").hidden = !sessions.length;
}

/** @param {string} when @param {any} session */
function lineFor(when, session) {
  session.id = `session-${all("section").indexOf(session)}`;
  const link = Object.assign(document.createElement("a"), { href: `#${session.id}` });
  const label = Object.assign(document.createElement("b"), { textContent: when });
  link.append(label, ` ${session.dataset.day}, ${one("h3", session).textContent}`);
  return link;
}

/** @param {any} visit */
function addControls(visit) {
  visit.append(one("#controls").content.cloneNode(true));
  for (const button of all("[data-mark]", visit)) {
    const [kind, value] = [button.dataset.mark, Number(button.dataset.value)];
    button.onclick = () => mark(visit, kind, shown(visit, kind) === value ? 0 : value);
  }
  const box = one("textarea", visit);
  box.oninput = () => mark(visit, "note", box.value);
}

one("#save").onclick = () => {
  const href = URL.createObjectURL(new Blob([asText()], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: "shortlist-marks.txt" }).click();
};
one("#copy").onclick = () => {
  one("#text").select();
  // The newer clipboard is closed to a file that a phone opens from its downloads.
  one("#copy").textContent = document.execCommand("copy") ? "Copied" : "Copy the text below";
};
one("#marks").hidden = one("#to-marks").hidden = false;

addEventListener("storage", () => update());
document.addEventListener("visibilitychange", drawNowAndNext);
setInterval(drawNowAndNext, 30_000);
all(".visit").forEach(addControls);
update();
drawNowAndNext();
