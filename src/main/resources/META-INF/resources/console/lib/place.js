/** How far the reader has got in a view. It lives in the browser's history entry, so Back and reload return there. */

/** @returns {{pages?: number, scrolled?: number}} */
export const place = () => history.state ?? {};

/** @param {ReturnType<typeof place>} changes */
export const keepPlace = (changes) => history.replaceState({ ...place(), ...changes }, "");

/**
 * Scrolls to the kept place as the view's parts arrive, and from then on keeps the place up to date.
 * @param {HTMLElement} main
 * @param {AbortSignal} leaving
 */
export function followPlace(main, leaving) {
  const { scrolled } = place();
  const loading = () => main.querySelector("[aria-busy]");
  const arrivals = new MutationObserver(restore);
  function restore() {
    if (scrolled !== undefined) scrollTo(0, scrolled);
    if (!loading()) arrivals.disconnect();
  }
  arrivals.observe(main, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });
  restore();
  leaving.addEventListener("abort", () => arrivals.disconnect());
  // Browsers limit how often history may be rewritten, so not on each scroll event.
  for (const event of ["scrollend", "click"]) {
    addEventListener(event, () => !loading() && keepPlace({ scrolled: scrollY }), { signal: leaving, capture: true });
  }
}
