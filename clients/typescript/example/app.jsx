import { indexedDbStorage, openStore } from "@tidemark/client";
import { useSyncExternalStore } from "react";
import { createRoot } from "react-dom/client";

const TODOS = "example.todos";
const user = new URLSearchParams(location.search).get("user") ?? "ann";

const store = await openStore({
  url: import.meta.TIDEMARK_URL,
  collection: "example",
  user,
  token: async () => (await fetch(`/token?${new URLSearchParams({ user })}`, { method: "POST" })).text(),
  keys: { [TODOS]: ["id"] },
  storage: indexedDbStorage(),
  // When two devices rename one item, keep both names. Otherwise the later push wins.
  onConflict: ({ mine, server }) =>
    mine.title && server ? { ...mine, title: `${server.title} / ${mine.title}` } : "mine",
});

function App() {
  const todos = useSyncExternalStore(store.subscribe, () => store.rows(TODOS));
  const status = useSyncExternalStore(store.subscribe, store.status);
  const oldestFirst = todos.toSorted((left, right) => Date.parse(left.created_at) - Date.parse(right.created_at));

  function add(event) {
    event.preventDefault();
    const title = new FormData(event.target).get("title");
    store.insert(TODOS, { id: crypto.randomUUID(), owner: user, title, done: false, created_at: new Date() });
    event.target.reset();
  }

  return (
    <>
      <h1>To do for {user}</h1>
      <p role="status">
        {status.loaded ? status.connection : `loading, ${status.received} rows so far`}, {status.pending} to send
      </p>
      <form onSubmit={add}>
        <input name="title" aria-label="New item" required />
        <button>Add</button>
      </form>
      <ul>
        {oldestFirst.map((todo) => (
          <Todo key={todo.id} todo={todo} />
        ))}
      </ul>
      {status.failures.map(({ id, problem }) => (
        <p role="alert" key={id}>
          Not saved: {problem?.detail} <button onClick={() => store.dismiss(id)}>Dismiss</button>
        </p>
      ))}
    </>
  );
}

function Todo({ todo }) {
  function rename() {
    const title = prompt("New name", todo.title);
    if (title) store.update(TODOS, todo, { title });
  }

  return (
    <li>
      <label style={{ flex: 1 }}>
        <input type="checkbox" checked={todo.done} onChange={() => store.update(TODOS, todo, { done: !todo.done })} />
        {todo.title}
      </label>
      <button onClick={rename}>Rename</button>
      <button onClick={() => store.delete(TODOS, todo)}>Delete</button>
    </li>
  );
}

createRoot(document.querySelector("main")).render(<App />);
navigator.serviceWorker.register("worker.js");
