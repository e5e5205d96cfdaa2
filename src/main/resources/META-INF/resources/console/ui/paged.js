/** @import { Content } from "../lib/dom.js" */
/** @import { Page } from "../lib/types.js" */
import { fill, h } from "../lib/dom.js";
import { deferred } from "./feedback.js";
import { actionForm } from "./forms.js";
import { time } from "./layout.js";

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
  /** @type {string | null | undefined} */
  let completeFrom;
  const list = h("div", { class: "stack", tabindex: -1 });
  const more = actionForm({ submit: "Show more", tone: "", action: loadPage });
  more.classList.add("more");

  async function loadPage() {
    let page;
    do {
      page = await load(cursor);
      cursor = page.next ?? undefined;
    } while (page.hasMore && !page.items.length);
    all.push(...page.items);
    completeFrom ??= page.completeFrom;
    const expired =
      completeFrom &&
      h("p", { class: "muted" }, "This list begins at ", time(completeFrom), ", because older history was purged.");
    fill(list, render(all, page.items), expired);
    if (!page.hasMore && more.contains(document.activeElement)) list.focus({ preventScroll: true });
    more.hidden = !page.hasMore;
  }

  return deferred(async () => {
    await loadPage();
    return [list, more];
  });
}
