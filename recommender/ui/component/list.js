// The list. Cards on the screen hold still while those below re-rank.
//
// Options from the server: `summary` (the line above the list), `more` (there are further
// cards), `numbered` (count places from the top), `fixed` (always take the server's order),
// `table` (one line for each paper, with its rating in words), `swappable` and
// `reveal` (scroll to a new list).

const KEYS = "j k move · y n rate · s save · o open · u undo";

class CardList {
  constructor(root, name) {
    this.outbox = new Outbox(name);
    this.outbox.onOverdue = () => this.say("Not stored yet: waiting for Shortlist to answer.", true);
    this.shown = [];
    this.nodes = new Map();
    this.opened = new Set();
    this.risen = new Map();
    this.history = [];
    this.summary = el("span");
    this.cards = el("div", { class: "cards" });
    this.more = button({ class: "wide" }, () => this.send("more"), "Show more");
    this.message = el("span", { class: "message", role: "status" });
    this.undoButton = button({ title: "Undo (u)" }, () => this.undo(), "Undo");
    this.reorderButton = button({ class: "primary", title: "Show new order (f)" }, () => this.reorder(), "Show new order");
    this.bar = el("div", { class: "bar" }, this.message, this.undoButton, this.reorderButton);
    this.keys = el("span", { class: "keys" });
    this.head = el("div", { class: "head" }, this.summary, this.keys);
    this.element = el("div", { class: "list" }, this.head, this.cards, this.more, this.bar);
    root.append(this.element);
  }

  receive(data) {
    const isFresh = data.context !== this.data?.context;
    if (data.profile !== this.data?.profile) this.history = [];
    this.data = data;
    this.outbox.acknowledge(data.applied);
    if (!this.outbox.events.length) this.isOverdue = false;
    if (isFresh) {
      this.opened.clear();
      this.risen.clear();
      this.cursor = this.lastAction = null;
    }
    const held = isFresh || data.fixed ? [] : this.heldCards();
    const heldIds = new Set(held.map((card) => card.id));
    this.shown = [...held, ...data.cards.filter((card) => !heldIds.has(card.id))];
    if (this.wantsNewOrder && !this.outbox.events.length) this.reorder();
    else this.draw();
    if (isFresh && data.reveal) this.head.scrollIntoView({ behavior: "smooth" });
  }

  // Those on or above the screen, or above the keyboard's cursor, as the reader last saw them.
  heldCards() {
    const latest = new Map(this.data.cards.map((card) => [card.id, card]));
    const isHeld = (card) => card.id === this.cursor || this.nodes.get(card.id).getBoundingClientRect().top < innerHeight;
    return this.shown.slice(0, this.shown.findLastIndex(isHeld) + 1).map((card) => {
      const { status, note } = latest.get(card.id) ?? card;
      return { ...card, status, note };
    });
  }

  draw() {
    const active = this.element.getRootNode().activeElement;
    const nodes = new Map();
    this.shown.forEach((card, position) => {
      const signature = JSON.stringify({ ...card, rose: 0 });
      let node = this.nodes.get(card.id);
      const isEditing = node?.querySelector(".editor")?.contains(active);
      if (node?.signature !== signature && !isEditing) node = Object.assign(buildCard(this, card), { signature });
      updateCard(this, node, card, this.data.numbered && card.rank ? position + 1 : card.rank);
      nodes.set(card.id, node);
    });
    for (const [id, node] of this.nodes) if (nodes.get(id) !== node) node.remove();
    [...nodes.values()].forEach((node, position) => {
      if (this.cards.children[position] !== node) this.cards.insertBefore(node, this.cards.children[position] ?? null);
    });
    this.nodes = nodes;
    this.summary.textContent = this.data.summary ?? "";
    this.keys.textContent = this.data.fixed ? KEYS : `${KEYS} · f new order`;
    this.cards.classList.toggle("is-table", Boolean(this.data.table));
    this.more.hidden = !this.data.more;
    this.element.dataset.pending = this.outbox.events.length;
    this.drawBar();
  }

  drawBar() {
    const order = this.data.cards.map((card) => card.id);
    const isStale = this.shown.some((card, position) => card.id !== order[position]);
    const risers = this.data.cards.filter((card) => card.rose > 0).slice(0, 3);
    const news = risers.length && `Rising: ${risers.map((card) => clip(card.name, 42)).join(" · ")}`;
    this.reorderButton.hidden = !isStale;
    this.undoButton.hidden = !this.history.length;
    if (this.isOverdue) return;
    if (this.data.fault) this.say(this.data.fault, true);
    else this.say([this.lastAction, isStale && (this.lastAction ? news : "The order has changed.")].filter(Boolean).join(" "));
  }

  say(text, isFault = false) {
    this.isOverdue = isFault && !this.data.fault;
    if (this.message.textContent !== text) this.message.textContent = text;
    this.bar.classList.toggle("is-fault", isFault);
    this.bar.hidden = !text;
  }

  reorder() {
    // The order that the reader wants to see includes the thumbs still on their way.
    this.wantsNewOrder = this.outbox.events.length > 0;
    if (this.wantsNewOrder) return;
    this.shown = this.data.cards;
    this.risen = new Map(this.shown.map((card) => [card.id, card.rose]));
    this.opened.clear();
    this.cursor = null;
    this.lastAction = "New order; ▲ marks the papers that rose.";
    this.send("reordered");
    if (this.head.getBoundingClientRect().top < 0) this.head.scrollIntoView();
  }

  rating(id) {
    return this.outbox.pending("rate", id) ?? this.data.ratings[id] ?? 0;
  }

  isSaved(id) {
    return this.outbox.pending("save", id) ?? this.data.saved.includes(id);
  }

  isMuted(words) {
    return this.outbox.pending("mute", words) ?? this.data.muted.includes(words);
  }

  rate(card, value) {
    this.change("rate", card.id, this.rating(card.id), value, ["Disliked.", "Rating cleared.", "Liked."][value + 1]);
  }

  save(card, value) {
    this.change("save", card.id, this.isSaved(card.id), value, value ? "Saved." : "Taken off the reading list.");
  }

  mute(words) {
    const was = this.isMuted(words);
    this.change("mute", words, was, !was, `${was ? "Unmuted" : "Muted"} “${words}”.`);
  }

  change(type, id, before, after, description) {
    if (before === after) return;
    this.history.push([type, id, before]);
    this.lastAction = description;
    this.send(type, id, after);
  }

  undo() {
    if (!this.history.length) return;
    this.lastAction = "Undone.";
    this.send(...this.history.pop());
  }

  toggleOpen(id) {
    const wasOpen = this.opened.delete(id);
    if (!wasOpen) this.opened.add(id);
    this.send(wasOpen ? "close" : "open", id);
  }

  send(type, id, value) {
    this.outbox.add({ type, id, value, profile: this.data.profile });
    this.draw();
  }

  onKey(event) {
    const isTyping = event.composedPath()[0].closest?.("input, textarea, select, [contenteditable], [role=dialog], [role=grid]");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !"jkynsouf".includes(event.key)) return;
    if (event.repeat && !"jk".includes(event.key)) return;
    if (event.key === "u") return this.undo();
    if (event.key === "f") return this.reorder();

    let position = this.shown.findIndex((card) => card.id === this.cursor);
    if (position < 0) position = this.shown.findIndex((card) => this.nodes.get(card.id).getBoundingClientRect().top > 0);
    else position += { j: 1, k: -1 }[event.key] ?? 0;
    const card = this.shown[position];
    if (!card) return;
    this.cursor = card.id;
    if (event.key === "y" || event.key === "n") this.rate(card, event.key === "y" ? 1 : -1);
    if (event.key === "s") this.save(card, !this.isSaved(card.id));
    if (event.key === "o") this.toggleOpen(card.id);
    this.draw();
    this.nodes.get(card.id).focus({ preventScroll: true });
    this.nodes.get(card.id).scrollIntoView({ block: "nearest" });
  }
}

// Streamlit calls this again with every answer from the server.
export default function ({ parentElement, data, setStateValue }) {
  const list = (parentElement.cardList ??= new CardList(parentElement, data.name));
  list.outbox.transmit = (outbox) => setStateValue("outbox", outbox);
  list.receive(data);

  list.listeners?.abort();
  const { signal } = (list.listeners = new AbortController());
  document.addEventListener("keydown", (event) => list.onKey(event), { signal });
  // Coming back to this tab shows what other tabs and the command have changed.
  document.addEventListener("visibilitychange", () => document.hidden || list.send("look"), { signal });
  return () => {
    list.listeners.abort();
    clearTimeout(list.outbox.timer);
  };
}
