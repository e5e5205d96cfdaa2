import { useStatus } from "@tidemark/client/react";
import { useSyncExternalStore } from "react";
import { ORDERS, store } from "./store.js";

/** A transaction in the user's words. Its first mutation is what they asked for. */
function summary({ mutations: [{ op, table, values = {} } = {}] }) {
  const thing = table === ORDERS ? "order" : "task";
  if (op === "call") return "Close an order";
  if (op === "insert") return `New ${thing} “${values.title}”`;
  if (values.technician) return `Hand an order to ${values.technician}`;
  return values.deleted_at ? "Delete an order" : `Change a ${thing}`;
}

function reason({ status, problem }) {
  if (status === "skipped") return "It needs something that was not saved.";
  if (status === "conflict") return "Somebody else changed it first.";
  return problem?.detail.includes("in_stock") ? "That part has run out." : problem?.detail;
}

export function FailedWrites() {
  const { failures } = useStatus(store);
  if (failures.length === 0) return null;
  return (
    <section aria-label="Not saved" className="failed">
      <h2>Not saved</h2>
      <ul>
        {failures.map((failure) => (
          <li key={failure.id}>
            <span>
              <b>{summary(failure)}.</b> {reason(failure)}
            </span>
            <button onClick={() => store.dismiss(failure.id)}>Dismiss</button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function WaitingWrites() {
  const queued = useSyncExternalStore(store.subscribe, () => store.queued());
  if (queued.length === 0) return null;
  return (
    <section aria-label="Waiting">
      <h2>Waiting to be sent</h2>
      <ul>
        {queued.map((transaction) => (
          <li key={transaction.id}>
            <span>{summary(transaction)}</span>
            <button onClick={() => store.cancel(transaction.id)}>Cancel</button>
          </li>
        ))}
      </ul>
    </section>
  );
}
