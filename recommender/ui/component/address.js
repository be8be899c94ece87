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
