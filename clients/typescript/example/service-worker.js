// Lets the page itself load offline. The store keeps the data.
const FILES = ["/", "/style.css", "/bundle.js", "/sqlite-worker.js", "/sqlite3.wasm"];

addEventListener("install", (event) => event.waitUntil(caches.open("app").then((cache) => cache.addAll(FILES))));

addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin === location.origin && FILES.includes(pathname)) {
    event.respondWith(fetch(event.request).catch(() => caches.match(pathname)));
  }
});
