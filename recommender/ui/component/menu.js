// On a phone, Streamlit's menu would go on covering the page that was chosen in it.

/** @param {MouseEvent} event */
export function closeMenuAfterChoice({ target }) {
  const isChoice = target instanceof Element && target.closest("[data-testid=stSidebarNavLink]");
  const close = document.querySelector("[data-testid=stSidebarCollapseButton] button");
  if (isChoice && close instanceof HTMLElement) close.click();
}
