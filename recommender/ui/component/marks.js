// The reader's marks on a list's papers: as stored, and as the events on their way will leave them.

import { actions } from "./history.js";
import { eventFrom, outbox } from "./outbox.js";
import { counted, quoted } from "./words.js";

const RATINGS = {
  1: ["like", "Liked"],
  0: ["clearing", "Cleared the rating of"],
  "-1": ["dislike", "Disliked"],
};

/** @param {string} words @param {boolean} was @returns {[verb: string, description: string]} */
function wordsForMute(words, was) {
  return was ? ["unmute", `Unmuted “${words}”`] : ["mute", `Muted “${words}”`];
}

export class Marks {
  /** @param {Component<ListData>} list */
  constructor(list) {
    this.list = list;
  }

  get data() {
    return this.list.data;
  }

  /**
   * @template {Setting["type"]} Type
   * @param {Type} type
   * @param {string} [id]
   */
  pending(type, id) {
    return outbox.pending(eventFrom(this, { type, id }), this.data.stamp);
  }

  /**
   * @template {Setting["type"]} Type
   * @param {Type[]} types
   */
  awaited(...types) {
    const { stamp, profile } = this.data;
    return outbox.awaited(stamp, ...types).filter((event) => event.profile === profile);
  }

  /** @param {string} id @returns {Thumb | "imported"} */
  rating(id) {
    return this.pending("rate", id) ?? this.data.ratings[id] ?? 0;
  }

  /**
   * A paper that was added as liked shows a thumb up.
   * @param {string} id
   */
  thumb(id) {
    const rating = this.rating(id);
    return rating === "imported" ? 1 : rating;
  }

  /** @param {string} id @returns {boolean} */
  isSaved(id) {
    const latest = this.awaited("save", "save all").findLast((event) =>
      event.type === "save" ? event.id === id : event.papers.includes(id),
    );
    return latest?.value ?? this.data.saved.includes(id);
  }

  /** @param {string} id @returns {string} */
  status(id) {
    const statuses = this.awaited("statuses").map((event) => event.value[id]);
    return statuses.findLast(Boolean) ?? this.data.listings?.[id]?.status ?? "to read";
  }

  /** @param {string} id */
  tags(id) {
    const tags = new Set(this.data.listings?.[id]?.tags);
    for (const { changes, value } of this.awaited("tags")) {
      for (const [tag, papers] of changes)
        if (papers.includes(id)) tags[value ? "add" : "delete"](tag);
    }
    return [...tags].sort();
  }

  /** @param {string} name @returns {boolean} */
  isFollowed(name) {
    return this.pending("follow", name) ?? this.data.follows.includes(name);
  }

  /** @param {string} words @returns {boolean} */
  isMuted(words) {
    return this.pending("mute", words) ?? this.data.muted.includes(words);
  }

  /** @param {CardData} card @param {Thumb} value */
  rate(card, value) {
    const [verb, did] = RATINGS[value];
    const { id, subjectKey } = card;
    this.change(
      { type: "rate", id, subject_key: subjectKey, value },
      this.rating(id),
      verb,
      `${did} ${quoted(card)}`,
    );
  }

  /** @param {CardData} card */
  toggleSaved(card) {
    const { id, subject } = card;
    const value = !this.isSaved(id);
    const description = value
      ? `Saved ${quoted(card)}`
      : `Took ${quoted(card)} off the reading list`;
    this.change(
      { type: "save", id, subject, value },
      !value,
      value ? "save" : "removal",
      description,
    );
  }

  /**
   * @param {string[]} papers
   * @param {Record<string, string>} subjects The subjects that they were picked for.
   */
  saveAll(papers, subjects) {
    const before = this.pending("save all") ?? false;
    this.change(
      { type: "save all", papers, subjects, value: true },
      before,
      "save",
      `Saved ${counted(papers)}`,
    );
  }

  /** @param {string[]} among */
  removeAll(among) {
    const papers = among.filter((id) => this.isSaved(id));
    const description = `Took ${counted(papers)} off the reading list`;
    if (papers.length)
      this.change({ type: "save all", papers, value: false }, true, "removal", description);
  }

  /** @param {CardData} card @param {string} value */
  setStatus(card, value) {
    this.change(
      { type: "statuses", value: { [card.id]: value } },
      { [card.id]: this.status(card.id) },
      "status",
      `Marked ${quoted(card)} as ${value}`,
    );
  }

  /** @param {string[]} papers @param {string} status */
  setStatuses(papers, status) {
    const value = Object.fromEntries(papers.map((id) => [id, status]));
    const before = Object.fromEntries(papers.map((id) => [id, this.status(id)]));
    this.change(
      { type: "statuses", value },
      before,
      "status",
      `Marked ${counted(papers)} as ${status}`,
    );
  }

  /**
   * It names only the papers that change, so that Undo leaves the others as they were.
   * @param {string[]} among
   * @param {string[]} tags
   * @param {boolean} value
   */
  tag(among, tags, value) {
    /** @type {[string, string[]][]} */
    const changes = tags.map((tag) => [
      tag,
      among.filter((id) => this.tags(id).includes(tag) !== value),
    ]);
    const papers = [...new Set(changes.flatMap(([, own]) => own))];
    const description = value
      ? `Tagged ${counted(papers)} “${tags.join(", ")}”`
      : `Took “${tags[0]}” off ${counted(papers)}`;
    if (papers.length) this.change({ type: "tags", changes, value }, !value, "tag", description);
  }

  /** @param {string} name */
  toggleFollowed(name) {
    const was = this.isFollowed(name);
    const description = was
      ? `No longer following ${name}`
      : `Following ${name}; their new papers come to the Inbox`;
    this.change(
      { type: "follow", id: name, value: !was },
      was,
      was ? "unfollow" : "follow",
      description,
    );
  }

  /** @param {string} words */
  toggleMuted(words) {
    const was = this.isMuted(words);
    this.change({ type: "mute", id: words, value: !was }, was, ...wordsForMute(words, was));
  }

  /**
   * Lets Undo take back mutes made outside the list, as under "What it learned".
   * @param {ListData} before
   */
  adoptMutes(before) {
    const own = outbox.awaited(before.stamp, "mute");
    for (const words of new Set([...before.muted, ...this.data.muted])) {
      const was = before.muted.includes(words);
      if (was === this.data.muted.includes(words) || own.some(({ id }) => id === words)) continue;
      const [verb, description] = wordsForMute(words, was);
      /** @type {Action} */
      const undo = eventFrom(this, { type: "mute", id: words, value: was });
      actions.add({ uid: "", verb, description, undo });
    }
  }

  /** @param {CardData} card */
  swap(card) {
    const before = this.pending("swap", card.id) ?? false;
    this.change(
      { type: "swap", id: card.id, value: true },
      before,
      "swap",
      `Swapped out ${quoted(card)}`,
    );
  }

  /** @param {CardData} card @param {Version} version */
  separate(card, version) {
    const others = (card.versions ?? [])
      .filter((other) => other !== version)
      .flatMap((other) => other.records);
    this.change(
      { type: "separate", id: card.id, records: version.records, others, value: true },
      this.pending("separate", card.id) ?? false,
      "separation",
      `Separated ${quoted(card)}`,
    );
  }

  /**
   * @template {ChangeAction["type"]} Type
   * @param {ChangeAction & {type: Type}} fields
   * @param {ActionOf<Type>["value"]} before The value that Undo sets.
   * @param {string} verb
   * @param {string} description
   */
  change(fields, before, verb, description) {
    if (JSON.stringify(before) === JSON.stringify(fields.value)) return;
    const event = eventFrom(this, fields);
    const uid = outbox.enqueue(event);
    actions.add({
      uid,
      verb,
      description,
      undo: /** @type {Action} */ ({ ...event, value: before }),
    });
    outbox.send(this.list);
    outbox.changed();
  }

  undo() {
    actions.takeBack((event) => outbox.enqueue(event));
    outbox.send(this.list);
    outbox.changed();
  }
}
