import { useQuery } from "@tidemark/client/react";
import { onFields, ORDERS, PARTS, store, TASKS, write } from "./store.js";

export function Order({ id }) {
  const [order] = useQuery(store, "select * from work_orders where id = ? and deleted_at is null", [id]).rows;
  const tasks = useQuery(store, "select * from tasks where order_id = ? order by id", [id]).rows;
  const parts = useQuery(store, "select * from parts order by name").rows;
  const staff = useQuery(store, "select * from staff order by name").rows;
  if (!order) return null;

  const change = (values) => write((writer) => writer.update(ORDERS, order, values));
  const tick = (task) => write((writer) => writer.update(TASKS, task, { done: !task.done }));
  const addTask = ({ title }) => write((writer) => writer.insert(TASKS, { order_id: id, title }));
  const close = () => write((writer) => writer.call("public.close_work_order", { order_id: id }));
  const fit = (part) =>
    write((writer) => {
      writer.insert(TASKS, { order_id: id, title: `Fit: ${part.name}`, done: true });
      writer.add(PARTS, part, { stock: -1 });
    });

  return (
    <section aria-label="Order">
      <h2>
        {order.title} {order.price && <small>€ {order.price}</small>}
      </h2>
      <fieldset disabled={order.status === "closed"}>
        <ul>
          {tasks.map((task) => (
            <li key={task.id}>
              <label>
                <input type="checkbox" checked={Boolean(task.done)} onChange={() => tick(task)} />
                {task.title}
              </label>
            </li>
          ))}
        </ul>
        <form onSubmit={onFields(addTask)}>
          <input name="title" placeholder="New task" required />
          <button>Add</button>
        </form>
        <p>
          {parts.map((part) => (
            <button key={part.id} disabled={part.stock < 1} onClick={() => fit(part)}>
              Fit {part.name} ({part.stock} left)
            </button>
          ))}
        </p>
        <p>
          <select
            aria-label="Technician"
            value={order.technician}
            onChange={({ target }) => change({ technician: target.value })}
          >
            {staff.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
          <button onClick={close}>Close order</button>
          <button onClick={() => change({ deleted_at: new Date() })}>Delete</button>
        </p>
      </fieldset>
    </section>
  );
}
