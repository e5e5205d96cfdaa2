import { useStatus } from "@tidemark/client/react";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { Order } from "./order.jsx";
import { Orders } from "./orders.jsx";
import { store, user } from "./store.js";
import { FailedWrites, WaitingWrites } from "./writes.jsx";

function App() {
  const { loaded, connection, received, pending, error } = useStatus(store);
  // This may be a provisional key. Queries and writes go on understanding it after the order has its real one.
  const [openId, open] = useState();
  return (
    <>
      <header>
        <h1>Field service</h1>
        <span>{user}</span>
        <span role="status" className={connection} title={error?.message}>
          {loaded ? connection : `loading, ${received} rows so far`}, {pending} to send
        </span>
      </header>
      <FailedWrites />
      <div className="columns">
        <Orders onOpen={open} />
        {openId !== undefined && <Order id={openId} />}
      </div>
      <WaitingWrites />
    </>
  );
}

createRoot(document.querySelector("main")).render(<App />);
navigator.serviceWorker.register("service-worker.js");
