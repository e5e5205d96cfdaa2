package dev.tidemark.bench.work;

import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.rig.Session;
import java.io.IOException;
import java.sql.SQLException;

/** A table of the standard rows: ten mixed columns, about 250 bytes as JSON, each row a function of its id. */
public record Items(Session sql, String name) {
    static final int OWNERS = 10_000;
    private static final int ROWS_PER_TRANSACTION = 100;
    private static final String COLUMNS = """
            id bigint primary key, owner text, title text, quantity int, price numeric(12, 2), active boolean,
            created_at timestamptz, reference uuid, score float8, attributes jsonb""";
    private static final String VALUES = """
            n, 'user-' || n %% %d, 'Item ' || md5(n::text), n %% 100, n %% 100000 / 100.0, n %% 2 = 0,
            timestamptz '2026-01-01 00:00Z' + n * interval '1.000001 s', md5('r' || n)::uuid, n %% 1000 / 8.0,
            jsonb_build_object('size', n %% 9)""";

    public static Items create(Session sql, String name) throws SQLException {
        sql.run("create table " + name + " (" + COLUMNS + ")");
        return new Items(sql, name);
    }

    /** An empty, tracked table in its steady state: the sealer has seen its layout, so writers name it by id. */
    public static Items tracked(Service service, String name) throws SQLException, IOException {
        var items = create(service.sql(), name);
        service.track(name);
        items.insert(1, 1);
        service.seal();
        service.sql().run("delete from " + name);
        service.seal();
        return items;
    }

    /** The statement that inserts the row whose id is its parameter, for one of so many owners. */
    String insertOne(int owners) {
        return "insert into " + name + " select " + VALUES.formatted(owners) + " from (select ?::bigint) one (n)";
    }

    String insertRange(String first, String last) {
        return "insert into %s select %s from generate_series(%s, %s) n"
                .formatted(name, VALUES.formatted(OWNERS), first, last);
    }

    /** The statement that changes one column, up to its condition. */
    String updateWhere() {
        return "update " + name + " set quantity = quantity + 1 where ";
    }

    long nextId() throws SQLException {
        return sql.number("select coalesce(max(id), 0) + 1 from " + name);
    }

    public void insert(long first, int rows) throws SQLException {
        sql.run(insertRange(String.valueOf(first), String.valueOf(first + rows - 1)));
    }

    public void insertInTransactions(long first, int rows) throws SQLException {
        inTransactions(first, rows, insertRange("low", "high"));
    }

    void updateInTransactions(long first, int rows) throws SQLException {
        inTransactions(first, rows, updateWhere() + "id between low and high");
    }

    /** The condition that picks this table's entries after a version out of the log. */
    String entriesAfter(long version) throws SQLException {
        long id = sql.number("select table_id from tidemark.table_state where relation = '" + name + "'::regclass");
        return "table_id = " + id + " and version > " + version;
    }

    private void inTransactions(long first, int rows, String statement) throws SQLException {
        sql.run("""
                do $$ declare high bigint; begin
                  for low in %1$d..%2$d by %3$d loop
                    high := least(low + %3$d - 1, %2$d);
                    %4$s;
                    commit;
                  end loop;
                end $$""".formatted(first, first + rows - 1, ROWS_PER_TRANSACTION, statement));
    }
}
