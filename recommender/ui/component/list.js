// The list. Cards on the screen hold still while those below re-rank.
//
// Options from the server: `summary` (the line above the list), `more` (there are further
// cards), `numbered` (count places from the top), `fixed` (always take the server's order),
// `table` (one line for each paper, with its rating in words), `reveal` (scroll to a new list),
// `back` (offer the way back to the reader's own list),
// `sections` (each card names its `section`, and the first of each `opens` it),
// `listings` (this is the reading list, with these statuses, tags and notes; `matched` are all the
// papers that pass its filters, and `tags` all that are in use)
// and `liked` (these are picks, to swap and to save together with those liked papers).

const KEYS = "j k move · y n rate · s save · o open · m more like it · u undo";
const PAGE_HEADER = 60; // pixels that Streamlit's bar covers
const READABLE = 40; // pixels of a card that must be in view for a key to act on it

class CardList {
  constructor(root) {
    this.shown = [];
    this.nodes = new Map();
    this.opened = new Set();
    this.risen = new Map();
    this.summary = el("span");
    this.cards = el("div", { class: "cards" });
    this.more = button({ class: "wide" }, () => this.tell("more", "", this.data.cards.length), "Show more");
    this.message = el("span", { class: "message", role: "status" });
    this.undoButton = button({}, () => this.undo());
    this.reorderButton = button({ class: "primary", title: "Key: f" }, () => this.reorder());
    this.bar = el("div", { class: "bar" }, this.message, this.undoButton, this.reorderButton);
    this.keys = el("span", { class: "keys" });
    this.back = button({ class: "back" }, () => this.moreLike(""), "← Back");
    this.head = el("div", { class: "head" }, this.back, this.summary, this.keys);
    this.saveAll = new SaveAll(this);
    this.selection = new SelectionBar(this);
    this.element = el("div", { class: "part-of-page list" }, this.saveAll.element, this.head, this.selection.element, this.cards, this.more, this.bar);
    root.append(this.element);
  }

  listen(signal) {
    document.addEventListener("keydown", (event) => this.onKey(event), { signal });
  }

  receive(data) {
    const isFresh = data.context !== this.data?.context;
    const gainedMeaning = !isFresh && data.byMeaning > this.data.byMeaning;
    const isUntouched = !this.cursor && !actions.last && this.head.getBoundingClientRect().top > 0;
    const takesOrder = isFresh || data.fixed || data.revision !== this.data.revision || (gainedMeaning && isUntouched);
    this.data = data;
    if (isFresh) {
      this.opened.clear();
      this.risen.clear();
      this.selection.ticked.clear();
      this.cursor = null;
      actions.turnToNewList();
    }
    if (takesOrder) this.isByKeywords = !data.byMeaning;
    const held = takesOrder ? [] : this.heldCards();
    const heldIds = new Set(held.map((card) => card.id));
    this.shown = [...held, ...data.cards.filter((card) => !heldIds.has(card.id))];
    this.draw();
    if (isFresh) requestAnimationFrame(() => this.comeIntoView());
  }

  // At the card that the reader left for "More like this", or else just far enough to be seen.
  comeIntoView() {
    const left = !this.data.back && this.nodes.get(window.shortlistLeftAt);
    if (!this.data.back) window.shortlistLeftAt = null;
    if (left) return left.scrollIntoView({ block: "center" });
    if (!this.data.reveal) return;
    const isAbove = this.head.getBoundingClientRect().top < PAGE_HEADER;
    (isAbove ? this.head : this.cards.firstChild)?.scrollIntoView({ block: "nearest" });
  }

  // Those on or above the screen, or above the keyboard's cursor, as the reader last saw them.
  heldCards() {
    const isHeld = (card) => card.id === this.cursor || this.nodes.get(card.id).getBoundingClientRect().top < innerHeight;
    return this.shown.slice(0, this.shown.findLastIndex(isHeld) + 1);
  }

  draw() {
    if (this.wantsNewOrder && !this.eventsAwaited) return this.reorder();
    const nodes = new Map();
    this.shown.forEach((card, position) => {
      const signature = JSON.stringify({ ...card, rose: 0 });
      let node = this.nodes.get(card.id);
      if (node?.signature !== signature && !node?.note?.box.matches(":focus")) node = Object.assign(buildCard(this, card), { signature });
      updateCard(this, node, card, this.data.numbered && card.rank ? position + 1 : card.rank);
      nodes.set(card.id, node);
    });
    const gone = [...this.nodes].filter(([id, node]) => nodes.get(id) !== node);
    this.nodes = nodes;
    for (const [, node] of gone) {
      if (node.note) node.note.box.onblur = null; // its timer still sends what was typed
      node.remove();
    }
    [...nodes.values()].forEach((node, position) => {
      if (this.cards.children[position] !== node) this.cards.insertBefore(node, this.cards.children[position] ?? null);
    });
    this.summary.textContent = this.data.summary ?? "";
    this.keys.textContent = this.data.fixed ? KEYS : `${KEYS} · f new order`;
    this.back.hidden = !this.data.back;
    this.keys.hidden = Boolean(this.data.back);
    this.cards.classList.toggle("is-table", Boolean(this.data.table));
    this.more.hidden = !this.data.more;
    this.element.dataset.pending = this.eventsAwaited;
    this.head.hidden = Boolean(this.data.sections);
    this.saveAll.draw();
    this.selection.draw();
    this.drawBar();
  }

  drawBar() {
    const order = this.data.cards.map((card) => card.id);
    const isStale = this.shown.some((card, position) => card.id !== order[position]);
    const risers = this.data.cards.filter((card) => card.rose > 0).slice(0, 2);
    let news = risers.length > 0 && `Rising: ${risers.map((card) => clip(card.name, 36)).join(" · ")}`;
    if (this.isByKeywords && this.data.byMeaning) news = "The cards in view are still ranked by keywords only.";
    else if (this.data.listings) news = "The list has changed.";
    else if (!actions.message) news = "The order has changed.";
    const text = [actions.message, isStale && news].filter(Boolean).join(" ");
    if (this.message.textContent !== text) this.message.textContent = text;
    this.bar.hidden = !text;
    this.reorderButton.hidden = !isStale;
    const offer = this.data.listings ? "Update the list" : "Show new order";
    if (this.reorderButton.textContent !== offer) this.reorderButton.textContent = offer;
    this.undoButton.hidden = !actions.last;
    const label = `Undo ${actions.last?.verb}`;
    if (this.undoButton.textContent !== label) this.undoButton.textContent = label;
    this.undoButton.title = `${actions.last?.description} (u)`;
  }

  reorder() {
    // The order that the reader wants to see includes the thumbs still on their way.
    this.wantsNewOrder = this.eventsAwaited > 0;
    if (this.wantsNewOrder) return;
    this.shown = this.data.cards;
    this.risen = new Map(this.shown.map((card) => [card.id, card.rose]));
    this.opened.clear();
    this.cursor = null;
    this.isByKeywords = !this.data.byMeaning;
    actions.message = this.data.listings ? "Updated." : "New order; ▲ marks the papers that rose.";
    this.tell("reordered");
    if (this.head.getBoundingClientRect().top < 0) this.head.scrollIntoView();
  }

  get eventsAwaited() {
    return outbox.missingFrom(this.data.stamp).length;
  }

  pending(type, id) {
    return outbox.pending(eventFrom(this, { type, id }), this.data.stamp);
  }

  // 1, -1, 0, or "imported" for a paper that was added as liked.
  rating(id) {
    return this.pending("rate", id) ?? this.data.ratings[id] ?? 0;
  }

  // The events of this profile that the data lacks. One of them may change many papers.
  awaited(...types) {
    return outbox.missingFrom(this.data.stamp).filter((event) => types.includes(event.type) && event.profile === this.data.profile);
  }

  isSaved(id) {
    const latest = this.awaited("save", "save all").findLast((event) => event.id === id || event.papers?.includes(id));
    return latest?.value ?? this.data.saved.includes(id);
  }

  status(id) {
    const statuses = this.awaited("status", "statuses").map((event) => (event.id === id ? event.value : event.value[id]));
    return statuses.findLast(Boolean) ?? this.data.listings[id]?.status;
  }

  tags(id) {
    const tags = new Set(this.data.listings[id]?.tags);
    for (const { changes, value } of this.awaited("tags")) {
      for (const [tag, papers] of changes) if (papers.includes(id)) tags[value ? "add" : "delete"](tag);
    }
    return [...tags].sort();
  }

  isFollowed(name) {
    return this.pending("follow", name) ?? this.data.follows.includes(name);
  }

  isMuted(words) {
    return this.pending("mute", words) ?? this.data.muted.includes(words);
  }

  rate(card, value) {
    const [verb, did] = { 1: ["like", "Liked"], 0: ["clearing", "Cleared the rating of"], "-1": ["dislike", "Disliked"] }[value];
    this.change({ type: "rate", id: card.id, subject: card.subject, section: card.section, value }, this.rating(card.id), verb, `${did} ${quoted(card)}`);
  }

  save(card, value) {
    const description = value ? `Saved ${quoted(card)}` : `Took ${quoted(card)} off the reading list`;
    this.change({ type: "save", id: card.id, interest: card.interest, section: card.section, value }, this.isSaved(card.id), value ? "save" : "removal", description);
  }

  setStatus(card, value) {
    this.change({ type: "status", id: card.id, value }, this.status(card.id), "status", `Marked ${quoted(card)} as ${value}`);
  }

  setStatuses(papers, status) {
    const each = (statusOf) => Object.fromEntries(papers.map((id) => [id, statusOf(id)]));
    this.change({ type: "statuses", value: each(() => status) }, each((id) => this.status(id)), "status", `Marked ${counted(papers)} as ${status}`);
  }

  // It names only the papers that change, so that Undo leaves the others as they were.
  tag(among, tags, value) {
    const changes = tags.map((tag) => [tag, among.filter((id) => this.tags(id).includes(tag) !== value)]);
    const papers = [...new Set(changes.flatMap(([, own]) => own))];
    const description = value ? `Tagged ${counted(papers)} “${tags.join(", ")}”` : `Took “${tags[0]}” off ${counted(papers)}`;
    if (papers.length) this.change({ type: "tags", changes, value }, !value, "tag", description);
  }

  follow(name) {
    const was = this.isFollowed(name);
    this.change({ type: "follow", id: name, value: !was }, was, was ? "unfollow" : "follow", was ? `No longer following ${name}` : `Following ${name}; their new papers come to the Inbox`);
  }

  mute(words) {
    const was = this.isMuted(words);
    this.change({ type: "mute", id: words, value: !was }, was, was ? "unmute" : "mute", `${was ? "Unmuted" : "Muted"} “${words}”`);
  }

  swap(card) {
    this.change({ type: "swap", id: card.id, value: true }, this.pending("swap", card.id) ?? false, "swap", `Swapped out ${quoted(card)}`);
  }

  separate(card, version) {
    const others = card.versions.filter((other) => other !== version).flatMap((other) => other.records);
    const before = this.pending("separate", card.id) ?? false;
    this.change({ type: "separate", id: card.id, records: version.records, others, value: true }, before, "separation", `Separated ${quoted(card)}`, true);
  }

  change(fields, before, verb, description, leadsAway) {
    if (before === fields.value) return;
    const event = eventFrom(this, fields);
    actions.add({ uid: outbox.add(event, this), verb, description, undo: { ...event, value: before }, leadsAway });
    this.drawBar();
  }

  undo() {
    if (actions.last) outbox.add(actions.takeBack(), this);
  }

  moreLike(id) {
    if (!this.data.back) window.shortlistLeftAt = id;
    outbox.add({ type: "more like", id, isView: true }, this);
  }

  toggleOpen(id) {
    const wasOpen = this.opened.delete(id);
    if (!wasOpen) this.opened.add(id);
    this.tell(wasOpen ? "close" : "open", id);
  }

  // An event that changes what this list shows, and stores nothing.
  tell(type, id, value) {
    outbox.add({ type, id, value, isView: true, list: this.data.name, context: this.data.context }, this);
  }

  isInView(card) {
    const { top, bottom, height } = this.nodes.get(card.id).getBoundingClientRect();
    const floor = this.bar.hidden ? innerHeight : Math.min(innerHeight, this.bar.getBoundingClientRect().top);
    return Math.min(bottom, floor) - Math.max(top, PAGE_HEADER) >= Math.min(READABLE, height - 1);
  }

  onKey(event) {
    const isTyping = event.composedPath()[0].closest?.("input:not(.tick), textarea, select, [contenteditable], [role=dialog], [role=grid]");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !/^[jkynsomuf]$/.test(event.key)) return;
    if (event.repeat && !"jk".includes(event.key)) return;
    if (event.key === "u") return this.undo();
    if (event.key === "f") return this.reorder();

    // Where the cursor's card has left the screen, a key only brings the cursor back into view.
    let position = this.shown.findIndex((card) => card.id === this.cursor);
    const isLost = position >= 0 && !this.isInView(this.shown[position]);
    if (position < 0 || isLost) position = this.shown.findIndex((card) => this.isInView(card));
    else position += { j: 1, k: -1 }[event.key] ?? 0;
    const card = this.shown[position] ?? (event.key === "j" && !this.cursor && this.shown[0]);
    if (!card) return;
    this.cursor = card.id;
    const key = isLost ? "" : event.key;
    if (key === "y" || key === "n") this.rate(card, key === "y" ? 1 : -1);
    if (key === "s") this.save(card, !this.isSaved(card.id));
    if (key === "m") this.moreLike(card.id);
    if (key === "o") this.toggleOpen(card.id);
    this.draw();
    this.nodes.get(card.id).focus({ preventScroll: true });
    this.nodes.get(card.id).scrollIntoView({ block: "nearest" });
  }
}

function quoted(card) {
  return `“${clip(card.name, 48)}”`;
}

export default (call) => mount(CardList, call);
