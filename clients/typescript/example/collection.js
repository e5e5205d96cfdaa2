// docs/offline-sync-guide.md explains these rules.
const manager = { exists: { table: "staff", where: { id: { claim: "sub" }, role: { equals: "manager" } } } };
const mine = { technician: { claim: "sub" }, deleted_at: { equals: null } };
const recent = { due: { gte: { param: "from" } } };
const ofOrders = (where) => ({ order_id: { in: { table: "work_orders", column: "id", where } } });

export const collection = {
  functions: ["public.close_work_order"],
  tables: [
    { table: "staff", where: "all", columns: ["name"] },
    {
      table: "work_orders",
      where: manager,
      subset: recent,
      write: ["insert", "update"],
      writeColumns: ["title", "technician", "due", "price", "deleted_at"],
      writeWhere: "all",
    },
    {
      table: "work_orders",
      where: mine,
      subset: recent,
      columns: ["title", "technician", "due", "status", "deleted_at"],
      write: ["insert", "update"],
      writeColumns: ["title", "technician", "due", "deleted_at"],
      writeWhere: { insert: { technician: { claim: "sub" } }, update: { status: { equals: "open" } } },
      check: { technician: { not: { equals: null } } },
    },
    {
      table: "tasks",
      where: { anyOf: [manager, ofOrders(mine)] },
      subset: ofOrders(recent),
      write: ["insert", "update", "delete"],
    },
    { table: "parts", where: "all", write: ["update"], writeColumns: ["stock"] },
  ],
};
