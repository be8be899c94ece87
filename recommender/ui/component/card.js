// One paper's card. `list` supplies its state and takes its actions.

const STATUSES = ["to read", "reading", "done"];

function buildCard(list, card) {
  const badges = card.badges.map(([text, kind]) => el("span", { class: `badge ${kind}` }, text));
  const thumb = (value, label, key) =>
    button(
      { class: `act ${value > 0 ? "up" : "down"}`, "aria-label": `${label}: ${card.name}`, title: `${label} (${key})` },
      () => list.rate(card, thumbOf(list, card) === value ? 0 : value),
      icon("thumb"),
    );
  const note = card.editable && noteEditor(list, card);
  const node = el(
    "article",
    { class: "card", tabindex: "-1", "data-id": card.id, "aria-label": card.name, onpointerdown: () => (list.cursor = card.id) },
    card.opens && card.section && el("h2", {}, card.section),
    el("div", { class: "place" }, card.editable && tickBox(list, card), el("span", { class: "rank" }), matchBar(card), el("span", { class: "rose" })),
    el(
      "div",
      { class: "body" },
      el("h3", {}, link(card.url, rich(card.title))),
      el("div", { class: "meta" }, card.authors && el("span", { class: "authors" }, card.authors), card.pdf && link(card.pdf, "PDF"), badges),
      card.snippet.length > 0 && el("p", { class: "snippet" }, rich(card.snippet)),
      el("p", { class: "abstract" }),
      el(
        "div",
        { class: "foot" },
        card.interest && !card.section && el("span", { class: "badge interest", title: "The subject that it is here for, under which a thumb counts" }, `for ${card.interest}`),
        el("span", { class: "why" }, card.why),
        list.data.liked && button({ class: "link swap", "aria-label": `Swap: ${card.name}` }, () => list.swap(card), "Swap"),
        button({ class: "link similar", "aria-label": `More like this: ${card.name}`, title: "Changes nothing in your profile (m)" }, () => list.moreLike(card.id), "More like this"),
        button({ class: "link open" }, () => list.toggleOpen(card.id)),
      ),
      card.twins?.length > 0 &&
        el("details", {}, el("summary", {}, `Stands for ${card.twins.length} near-twin${card.twins.length > 1 ? "s" : ""}`), paperList(card.twins)),
      note && el("div", { class: "editor" }, statusMenu(list, card), tagEditor(list, card), note.box),
      el("div", { class: "tools" }),
      el("div", { class: "details" }),
      card.versions && versions(list, card),
    ),
    el(
      "div",
      { class: "acts" },
      list.data.table && el("span", { class: "verdict" }),
      thumb(1, "Thumbs up", "y"),
      thumb(-1, "Thumbs down", "n"),
      button(
        { class: "act save", "aria-label": `Save: ${card.name}`, title: "Save to the reading list (s)" },
        () => list.save(card, !list.isSaved(card.id)),
        icon("save"),
      ),
    ),
  );
  return Object.assign(node, { note });
}

function thumbOf(list, card) {
  const rating = list.rating(card.id);
  return rating === "imported" ? 1 : rating;
}

// What changes without the card being rebuilt, so that focus and typing are not disturbed.
function updateCard(list, node, card, rank) {
  const find = (selector) => node.querySelector(selector);
  const rating = thumbOf(list, card);
  const isOpen = list.opened.has(card.id);
  const rose = list.risen.get(card.id);
  // Even the same text, set again, makes the browser lay the card out anew.
  const write = (selector, text) => find(selector).textContent !== text && (find(selector).textContent = text);
  write(".rank", `${rank || ""}`);
  write(".rose", rose ? `▲${rose > 999 ? "999+" : rose}` : "");
  if (isOpen && !find(".abstract").hasChildNodes()) find(".abstract").append(...rich(card.abstract));
  find(".rose").title = rose ? `Rose ${rose} places` : "";
  find(".act.up").setAttribute("aria-pressed", rating === 1);
  find(".act.down").setAttribute("aria-pressed", rating === -1);
  find(".act.save").setAttribute("aria-pressed", list.isSaved(card.id));
  find(".verdict")?.replaceChildren({ "-1": "Disliked", 0: "No thumb", 1: "Liked", imported: "In your library" }[list.rating(card.id)]);
  if (find(".open").ariaExpanded !== `${isOpen}`) find(".open").textContent = isOpen ? "Close" : "Details";
  find(".open").setAttribute("aria-expanded", isOpen);
  node.classList.toggle("is-open", isOpen);
  const isLeaving = list.pending("swap", card.id) || (card.editable && !list.isSaved(card.id));
  node.classList.toggle("is-faded", rating === -1 || Boolean(isLeaving));
  node.classList.toggle("is-current", list.cursor === card.id);
  if (node.note) {
    node.note.show(list.data.listings[card.id]?.note ?? "");
    find(".editor select").value = list.status(card.id);
    find(".tick").checked = list.selection.ticked.has(card.id);
    updateTags(list, find(".tags span"), card);
  }
  const tools = isOpen && list.data.tools[card.id];
  if (tools && !find(".tools").hasChildNodes()) find(".tools").append(...cardTools(list, tools));
  if (isOpen) updateTools(list, find(".tools"));

  // An open card keeps its details as they were, or the cards below it would move.
  const details = isOpen ? list.data.details?.[card.id] : null;
  if (!isOpen) find(".details").replaceChildren();
  else if (details && !find(".details").hasChildNodes()) find(".details").append(...detailParts(list, details));
  for (const mute of node.querySelectorAll(".mute")) {
    const isMuted = list.isMuted(mute.dataset.term);
    mute.textContent = isMuted ? "unmute" : "mute";
    mute.setAttribute("aria-label", `${isMuted ? "Unmute" : "Mute"} ${mute.dataset.term}`);
    mute.closest("tr").classList.toggle("is-muted", isMuted);
  }
}

function matchBar(card) {
  if (card.match === undefined) return null;
  const label = `Match: ${Math.round(card.match * 100)}% of the best paper's`;
  const bar = el("span", { class: "match", role: "img", "aria-label": label, title: label }, el("span"));
  bar.firstChild.style.width = `${card.match * 100}%`;
  return bar;
}

function statusMenu(list, card) {
  const onchange = (event) => list.setStatus(card, event.target.value);
  return el("select", { "aria-label": `Status: ${card.name}`, onchange }, STATUSES.map((name) => el("option", {}, name)));
}

function tickBox(list, card) {
  const onchange = (event) => list.selection.tick(card.id, event.target.checked);
  return el("input", { type: "checkbox", class: "tick", "aria-label": `Select: ${card.name}`, onchange });
}

function tagEditor(list, card) {
  return el("div", { class: "tags" }, el("span"), tagBox(list, { placeholder: "Add a tag", "aria-label": `Tag: ${card.name}` }, () => [card.id]));
}

function noteEditor(list, card) {
  const attributes = { rows: 1, placeholder: "Add a note", "aria-label": `Note: ${card.name}` };
  return new Editor(list, attributes, { type: "note", id: card.id, name: `The note on ${quoted(card)}` }, 500);
}

// The records that a merged paper is made of.
function versions(list, card) {
  const separate = (version, label) => button({ class: "link" }, () => list.separate(card, version), label);
  const isPair = card.versions.length === 2;
  const item = (version) =>
    el("li", {}, version.title, " ", el("span", { class: "quiet" }, version.about), " ", !isPair && separate(version, "This is a different paper"));
  const together = el("ul", {}, card.versions.map(item));
  return el("section", { class: "versions" }, el("h4", {}, "Merged from"), together, isPair && separate(card.versions[1], "These are different papers"));
}

function detailParts(list, details) {
  const section = (title, ...content) => el("section", {}, el("h4", {}, title), ...content);
  const largest = Math.max(...[...details.terms, ...details.others].map(([, value]) => Math.abs(value)));
  const part = ([name, value], canMute) => {
    const bar = el("span", { class: value < 0 ? "part lowers" : "part" });
    bar.style.width = `${(100 * Math.abs(value)) / largest}%`;
    const mute = button({ class: "link mute", "data-term": name, title: "Muted words count in no ranking. A liked paper still counts by its meaning." }, () => list.mute(name));
    return el("tr", {}, el("th", {}, name), el("td", {}, bar), el("td", {}, signed(value)), el("td", {}, canMute && mute));
  };
  const total = details.total !== null && el("tr", { class: "total" }, el("th", {}, "score"), el("td"), el("td", {}, signed(details.total)), el("td"));
  const parts = [...details.terms.map((row) => part(row, true)), ...details.others.map((row) => part(row, false))];
  return [
    total && section("What the score is made of", el("table", {}, parts, total)),
    el(
      "div",
      {},
      details.sentence.length > 0 && section("Closest in meaning", el("blockquote", {}, rich(details.sentence))),
      details.resembles.length > 0 && section("Like papers you liked", paperList(details.resembles)),
    ),
  ].filter(Boolean);
}

function paperList(papers) {
  return el("ul", {}, papers.map((paper) => el("li", {}, link(paper.url, rich(paper.title)))));
}

function signed(value) {
  return `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
}
