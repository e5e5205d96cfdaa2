package dev.tidemark.push.write;

import dev.tidemark.catalog.Column;
import dev.tidemark.push.step.Target;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rows.RowFilter;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Inserts a row that the collection's role may write but not yet select, as when a trigger makes its author a member.
 * RETURNING would hold it against the select policies. So its key is drawn first, and the service reads it back.
 */
record UnseenInsert(Pipeline pipeline, RunAs runAs) {
    private record Default(String expression, boolean identity) {}

    /** Keeps an older row from passing for this one, should a trigger change its key. */
    private static final RowFilter JUST_WRITTEN =
            new RowFilter("pg_catalog.age(" + RowFilter.ALIAS + ".xmin) operator(pg_catalog.<=) 0", List.of());

    private static final RowFilter NO_ROW = new RowFilter("false", List.of());

    /** A key that only a trigger makes cannot be known beforehand. That row is inserted in the usual way. */
    Pipeline.Result<LiveRow> queue(Target target, Map<String, String> given) throws SQLException {
        var writer = target.writer();
        var row = new LinkedHashMap<>(given);
        for (Column column : target.shape().keyColumns()) {
            if (!row.containsKey(column.name())) {
                var found = defaultOf(target, column).first().orElse(null);
                if (found == null) {
                    runAs.collectionRole();
                    return writer.insert(given, target.tested());
                }
                // An insert draws an identity without any right on its sequence, so the role need not have one.
                if (found.identity()) {
                    runAs.service();
                } else {
                    runAs.collectionRole();
                }
                row.put(column.name(), writer.evaluate(column, found.expression(), List.of()));
            }
        }
        runAs.collectionRole();
        boolean inserted = writer.insertUnseen(row);
        runAs.service();
        return writer.read(row, target.tested(), inserted ? JUST_WRITTEN : NO_ROW);
    }

    private Pipeline.Result<Default> defaultOf(Target target, Column column) throws SQLException {
        runAs.service();
        return pipeline.query(
                """
                select coalesce(pg_catalog.pg_get_expr(d.adbin, d.adrelid), pg_catalog.format('pg_catalog.nextval(%L)',
                         pg_catalog.pg_get_serial_sequence(a.attrelid::regclass::text, a.attname))), a.attidentity <> ''
                  from pg_catalog.pg_attribute a
                  left join pg_catalog.pg_attrdef d on d.adrelid = a.attrelid and d.adnum = a.attnum
                 where a.attrelid = ?::regclass and a.attname = ? and a.attgenerated = ''
                   and (a.atthasdef or a.attidentity <> '')""",
                row -> new Default(row.getString(1), row.getBoolean(2)),
                List.of(target.shape().name().sql(), column.name()));
    }
}
