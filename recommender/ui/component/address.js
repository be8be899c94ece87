// "More like this" lives in the page's address, so that the browser's Back returns from it.

/** @param {string} id */
export function showMoreLike(id) {
  const address = withoutMoreLike();
  address.searchParams.set("like", id);
  turnTo(address, { canGoBack: true });
}

export function goBack() {
  if (history.state?.canGoBack) history.back();
  else turnTo(withoutMoreLike(), {}); // the address was opened by itself
}

/**
 * Streamlit keeps the address as it is on a click at the link of the current page.
 * @param {MouseEvent} click
 */
export function leaveByPageLink({ target }) {
  const link = target instanceof Element ? target.closest("a") : null;
  if (link?.origin === location.origin && link.pathname === location.pathname && !link.hash)
    turnTo(withoutMoreLike(), {});
}

function withoutMoreLike() {
  const address = new URL(location.href);
  for (const name of ["like", "but"]) address.searchParams.delete(name);
  return address;
}

/** @param {URL} address @param {object} state */
function turnTo(address, state) {
  history.pushState(state, "", address);
  dispatchEvent(new PopStateEvent("popstate", { state })); // on which Streamlit reads the address
}
