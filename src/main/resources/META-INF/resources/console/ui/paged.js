/** @import { Content } from "../lib/dom.js" */
/** @import { Gap, Page } from "../lib/types.js" */
import { fill, h } from "../lib/dom.js";
import { keepPlace, place } from "../lib/place.js";
import { failedRead } from "./feedback.js";
import { actionForm, button } from "./forms.js";
import { gapNotices } from "./gaps.js";
import { time } from "./layout.js";

export const PAGE_SIZE = 50;

/**
 * A list that grows by a page on request. A search that finds nothing for a while says how far it has got, and can be
 * stopped and resumed.
 * @template Item
 * @param {(cursor: string | undefined) => Promise<Page<Item>>} load
 * @param {(all: Item[], added: Item[]) => Content} render
 */
export function paged(load, render) {
  /** @type {Item[]} */
  const all = [];
  /** @type {Gap[]} */
  const gaps = [];
  /** @type {string | undefined} */
  let cursor;
  let pages = 0;
  let stopped = false;
  const list = h("div", { class: "stack", tabindex: -1 }, h("div", { class: "skeleton" }));
  const progress = h("p", { class: "cluster muted", role: "status" });
  const stop = button("Stop searching", () => (stopped = true));
  const more = actionForm({ submit: "Show more", tone: "", action: () => loadPage().then(() => keepPlace({ pages })) });
  more.classList.add("more");
  more.hidden = true;

  async function loadPage() {
    let page;
    let goesOn;
    stopped = false;
    do {
      page = await load(cursor);
      cursor = page.next ?? undefined;
      gaps.push(...(page.gaps ?? []));
      goesOn = page.hasMore && !page.items.length && !stopped;
      fill(progress, page.hasMore && page.searchedTo && ["Searched as far as", time(page.searchedTo), goesOn && stop]);
    } while (goesOn);
    pages++;
    all.push(...page.items);
    fill(list, gapNotices(gaps), (all.length > 0 || !page.hasMore) && render(all, page.items));
    if (!page.hasMore && more.contains(document.activeElement)) list.focus({ preventScroll: true });
    more.hidden = !page.hasMore;
  }

  async function loadToPlace() {
    const { pages: wanted = 1 } = place();
    do await loadPage();
    while (pages < wanted && !more.hidden && !stopped);
  }

  const element = h("div", { class: "stack", "aria-busy": "true" }, list, progress, more);
  void loadToPlace()
    .catch((error) => fill(list, failedRead(error)))
    .then(() => element.removeAttribute("aria-busy"));
  return element;
}
