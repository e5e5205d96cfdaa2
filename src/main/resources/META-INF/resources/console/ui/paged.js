/** @import { Content } from "../lib/dom.js" */
/** @import { Gap, Page } from "../lib/types.js" */
import { fill, h } from "../lib/dom.js";
import { keepPlace, place } from "../lib/place.js";
import { deferred } from "./feedback.js";
import { actionForm } from "./forms.js";
import { gapNotices } from "./gaps.js";

export const PAGE_SIZE = 50;

/**
 * A list that grows by a page on request.
 * @template Item
 * @param {(cursor: string | undefined) => Promise<Page<Item>>} load
 * @param {(all: Item[], added: Item[]) => Content} render
 */
export function paged(load, render) {
  /** @type {Item[]} */
  const all = [];
  /** @type {string | undefined} */
  let cursor;
  /** @type {Gap[]} */
  const gaps = [];
  let pages = 0;
  const list = h("div", { class: "stack", tabindex: -1 });
  const more = actionForm({ submit: "Show more", tone: "", action: () => loadPage().then(() => keepPlace({ pages })) });
  more.classList.add("more");

  async function loadPage() {
    let page;
    do {
      page = await load(cursor);
      cursor = page.next ?? undefined;
      gaps.push(...(page.gaps ?? []));
    } while (page.hasMore && !page.items.length);
    pages++;
    all.push(...page.items);
    fill(list, gapNotices(gaps), render(all, page.items));
    if (!page.hasMore && more.contains(document.activeElement)) list.focus({ preventScroll: true });
    more.hidden = !page.hasMore;
  }

  return deferred(async () => {
    const { pages: wanted = 1 } = place();
    do await loadPage();
    while (pages < wanted && !more.hidden);
    return [list, more];
  });
}
