import { useQuery } from "@tidemark/client/react";
import { useState } from "react";
import { daysAgo, onFields, ORDERS, store, TASKS, user, write } from "./store.js";

const MATCHING = `
  select o.id, o.title, o.due, o.status, s.name as technician, count(t.id) as tasks, total(t.done) as done
    from work_orders o
    left join staff s on s.id = o.technician
    left join tasks t on t.order_id = o.id
   where o.deleted_at is null
   group by o.id
  having instr(lower(o.title), lower(?)) or max(instr(lower(t.title), lower(?)))
   order by o.due, o.title`;

export function Orders({ onOpen }) {
  const [search, setSearch] = useState("");
  const { rows, loading } = useQuery(store, MATCHING, [search.trim(), search.trim()]);

  async function create({ title }) {
    const order = await write((writer) => {
      const order = writer.insert(ORDERS, { title, technician: user, due: daysAgo(0) });
      writer.insert(TASKS, { order_id: order.id, title: "Call the customer" });
      return order;
    });
    onOpen(order?.id);
  }

  return (
    <section aria-label="Orders">
      <h2>Orders</h2>
      <input type="search" placeholder="Search orders and tasks" onChange={({ target }) => setSearch(target.value)} />
      <ul>
        {rows.map(({ id, title, due, status, technician, tasks, done }) => (
          <li key={id}>
            <button className="order" onClick={() => onOpen(id)}>
              <b>{title}</b>
              <small>
                {technician} · {due} · {status === "closed" ? "closed" : `${done} of ${tasks} done`}
              </small>
            </button>
          </li>
        ))}
      </ul>
      {!loading && rows.length === 0 && <p>No orders.</p>}
      <label>
        <input
          type="checkbox"
          onChange={({ target }) => store.setParams({ from: daysAgo(target.checked ? 365 : 30) })}
        />
        Keep a whole year on this device
      </label>
      <form onSubmit={onFields(create)}>
        <input name="title" placeholder="New order" required />
        <button>Create</button>
      </form>
    </section>
  );
}
