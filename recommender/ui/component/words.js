// Small pieces of wording.

/** @param {string} text @param {number} length */
export function clip(text, length) {
  return text.length > length ? `${text.slice(0, length).trimEnd()}…` : text;
}

/** @param {CardData} card */
export function quoted(card) {
  return `“${clip(card.name, 48)}”`;
}

/** @param {string[]} papers */
export function counted(papers) {
  return `${papers.length.toLocaleString("en")} paper${papers.length === 1 ? "" : "s"}`;
}

/**
 * Tags as people type them, spelled like those in use.
 * @param {string} text
 * @param {string[]} inUse
 */
export function typedTags(text, inUse) {
  const tags = text.split(/[,;，；]/).map((tag) =>
    tag
      .replace(/^[#\s]+/, "")
      .trim()
      .replace(/\s+/g, " "),
  );
  return tags
    .filter(Boolean)
    .map((tag) => inUse.find((known) => known.toLowerCase() === tag.toLowerCase()) ?? tag);
}
