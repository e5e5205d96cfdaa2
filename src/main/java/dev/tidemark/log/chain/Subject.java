package dev.tidemark.log.chain;

/** A table whose rows each get a link, with a hash of the row as its body. */
enum Subject {
    SHAPE(Link.SHAPE, "tidemark.shape", "s.id, s.table_id, s.version, s.position, s.body"),
    EVENT(
            Link.EVENT,
            "tidemark.admin_event",
            "s.id, (extract(epoch from s.at) * 1000000)::numeric(30), s.actor, s.action, s.subject, s.details");

    final String kind;
    final String table;

    /** Over the alias {@code s}. */
    final String hashSql;

    Subject(String kind, String table, String columns) {
        this.kind = kind;
        this.table = table;
        this.hashSql = "encode(sha256(convert_to(jsonb_build_array(" + columns + ")::text, 'UTF8')), 'hex')";
    }
}
