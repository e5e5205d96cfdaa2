/** @typedef {Record<string, string | string[] | number | boolean | null | undefined>} Query */

/**
 * A query string with its `?`, without the parameters that have no value.
 * @param {Query} query
 */
export function search(query) {
  const pairs = Object.entries(query).flatMap(([name, given]) =>
    [given ?? []].flat().flatMap((value) => (value === "" ? [] : [[name, String(value)]])),
  );
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

/**
 * All that a view shows is named in the fragment, which browsers do not send to servers or put in their logs.
 * @param {string} view
 * @param {Query} [query]
 */
export const href = (view, query = {}) => `#/${view}${search(query)}`;

export function currentRoute() {
  const [, view = "", query = ""] = /^#?\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { view: view || "timeline", params: Object.fromEntries(new URLSearchParams(query)) };
}

/**
 * The current URL with some parameters changed.
 * @param {Query} changes
 */
export function hrefWith(changes) {
  const { view, params } = currentRoute();
  return href(view, { ...params, ...changes });
}

/** @param {string} target */
export function go(target) {
  if (target === location.hash) refresh();
  else location.hash = target;
}

export function refresh() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}
