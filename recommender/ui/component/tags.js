// Tags on the reading list, and the box in which one is typed.

function tagBox(list, attributes, papers) {
  const box = el("input", { type: "text", list: "tags-in-use", maxlength: 200, ...attributes });
  box.onchange = () => {
    const typed = box.value.split(/[,;，；]/).map((tag) => tag.replace(/^[#\s]+/, "").trim().replace(/\s+/g, " "));
    box.value = "";
    const asInUse = (tag) => list.data.tags.find((known) => known.toLowerCase() === tag.toLowerCase()) ?? tag;
    list.tag(papers(), typed.filter(Boolean).map(asInUse), true);
  };
  return box;
}

function updateTags(list, node, card) {
  const tags = list.tags(card.id);
  if (node.signature === JSON.stringify(tags)) return;
  node.signature = JSON.stringify(tags);
  const remove = (tag) => button({ "aria-label": `Remove the tag ${tag}` }, () => list.tag([card.id], [tag], false), icon("cross"));
  node.replaceChildren(...tags.map((tag) => el("span", { class: "tag" }, tag, remove(tag))));
}
