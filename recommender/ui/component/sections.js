// A list's headings, and the buttons that open more of a section in place.

import { button, el, write } from "./dom.js";
import { outbox } from "./outbox.js";

/** @import { CardList } from "./list.js" */

class Frame {
  heading = el("h2");
  remark = el("span");
  warning = el("p", { class: "warning" });
  head = el("div", { class: "section-head" }, this.heading, this.remark, this.warning);

  /** @param {CardList} list @param {SectionData} data */
  constructor(list, data) {
    this.data = data;
    this.more = button({ class: "link extend" }, () => {
      const { number, next = 0 } = this.data;
      if (this.more.matches(":focus-visible"))
        list.awaitedPlace = list.shown.filter(({ section = 0 }) => section <= number).length;
      outbox.add({ ...list.view, type: "extend", section: number, value: next }, list);
    });
  }

  /**
   * Without cards, a section takes one line, or none if it can never be extended.
   * @param {SectionData} data
   * @param {HTMLElement[]} cards
   */
  around(data, cards) {
    this.data = data;
    write(this.heading, data.heading);
    write(this.remark, data.remark);
    write(this.warning, data.warning ?? "");
    write(this.more, data.more ?? "");
    this.more.ariaLabel = `${data.more}: ${data.heading}`;
    this.more.hidden = !data.more;
    this.head.classList.toggle("is-empty", !cards.length);
    this.head.hidden = !cards.length && data.more === undefined;
    if (cards.length) return [this.head, ...cards, this.more];
    if (this.more.parentElement !== this.head) this.head.append(this.more);
    return [this.head];
  }

  remove() {
    this.head.remove();
    this.more.remove();
  }
}

export class Sections {
  /** @type {Map<number, Frame>} */
  frames = new Map();

  /** @param {CardList} list */
  constructor(list) {
    this.list = list;
  }

  /**
   * Puts the elements of the shown cards under their headings.
   * @param {HTMLElement[]} cards
   */
  around(cards) {
    const { data, shown } = this.list;
    if (!data.sections) return cards;
    const before = this.frames;
    this.frames = new Map();
    const elements = data.sections.flatMap((section) => {
      const frame = before.get(section.number) ?? new Frame(this.list, section);
      this.frames.set(section.number, frame);
      const own = cards.filter((_, position) => shown[position].section === section.number);
      return frame.around(section, own);
    });
    for (const [number, frame] of before) if (!this.frames.has(number)) frame.remove();
    return elements;
  }
}
