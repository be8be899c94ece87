// In an open card: follow its authors, and copy its BibTeX.

function cardTools(list, { authors, bibtex }) {
  const author = ([name, followedAs]) => button({ class: "author", "data-name": followedAs, "aria-label": `Follow ${name}` }, () => list.follow(followedAs), name);
  const copy = button({ class: "link copy" }, () => copyText(bibtex, copy), "Copy BibTeX");
  return [authors.length > 0 && el("span", { class: "quiet" }, "Follow"), ...authors.map(author), copy].filter(Boolean);
}

function updateTools(list, tools) {
  for (const author of tools.querySelectorAll(".author")) author.setAttribute("aria-pressed", list.isFollowed(author.dataset.name));
}

// Where the browser refuses, the text is offered for copying by hand.
async function copyText(text, source) {
  try {
    await navigator.clipboard.writeText(text);
    const label = "Copy BibTeX";
    source.textContent = "Copied";
    setTimeout(() => (source.textContent = label), 2000);
  } catch {
    const box = el("textarea", { readonly: "", rows: 6, "aria-label": "BibTeX" }, text);
    source.replaceWith(box);
    box.select();
  }
}
