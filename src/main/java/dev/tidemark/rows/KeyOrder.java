package dev.tidemark.rows;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.Sql;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.value.json.JsonRow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Sorts and compares keys with the operators, collations and directions of the key's index. A plain {@code >} would be
 * looked up on the search path, and for a type such as citext would then disagree with ORDER BY and skip rows.
 */
final class KeyOrder {
    /** One key column. The operators are named for the index's direction. */
    private record Part(Column column, String collation, String before, String equal, String notBefore, String after) {
        String value() {
            return RowFilter.ALIAS + "." + Identifier.quote(column.name()) + collation;
        }

        String parameter() {
            return "cast(? as " + column.type() + ")";
        }
    }

    private static final String INDEX_COLUMNS = """
            select part.place, part.option & 1 = 1 as descending,
                   coalesce(' collate ' || nullif(part.collation_id, 0)::regcollation::text, '') as collation_clause,
                   array(select format('operator(%s.%s)', o.oprnamespace::regnamespace, o.oprname)
                           from pg_opclass c
                           join pg_amop m on m.amopfamily = c.opcfamily
                                         and m.amoplefttype = c.opcintype and m.amoprighttype = c.opcintype
                           join pg_operator o on o.oid = m.amopopr
                          where c.oid = part.class_id
                          order by m.amopstrategy) as operators
              from (select i.indclass, i.indcollation, i.indoption
                      from pg_index i
                     where i.indrelid = to_regclass(?) and i.indisunique and i.indisvalid and i.indpred is null
                       and i.indexprs is null
                       and array(select a.attname::text
                                   from unnest(i.indkey) with ordinality k (number, place)
                                   join pg_attribute a on a.attrelid = i.indrelid and a.attnum = k.number
                                  where k.place <= i.indnkeyatts order by k.place) = cast(? as text[])
                     order by i.indisprimary desc, i.indexrelid limit 1) chosen,
                   rows from (unnest(indclass), unnest(indcollation), unnest(indoption))
                     with ordinality part (class_id, collation_id, option, place)
             order by part.place""";

    private final Shape shape;
    private final List<Part> parts;

    private KeyOrder(Shape shape, List<Part> parts) {
        this.shape = shape;
        this.parts = parts;
    }

    static KeyOrder of(Connection connection, Shape shape) throws SQLException {
        var key = shape.keyColumns();
        var parts = Sql.list(
                connection,
                INDEX_COLUMNS,
                row -> {
                    var column = key.get(row.getInt("place") - 1);
                    var collation = row.getString("collation_clause");
                    // By B-tree strategy: <, <=, =, >=, >.
                    var operators = (String[]) row.getArray("operators").getArray();
                    return row.getBoolean("descending")
                            ? new Part(column, collation, operators[4], operators[2], operators[1], operators[0])
                            : new Part(column, collation, operators[0], operators[2], operators[3], operators[4]);
                },
                shape.name().sql(),
                key.stream().map(Column::name).toArray(String[]::new));
        if (parts.isEmpty()) {
            throw new TableChangedException(shape.name());
        }
        return new KeyOrder(shape, parts);
    }

    String orderBy() {
        return each(part -> part.value() + " using " + part.before());
    }

    RowFilter after(byte[] key) throws SQLException {
        var values = values(key);
        var first = parts.get(0);
        if (parts.stream().allMatch(part -> part.after().equals(first.after()))) {
            return new RowFilter(
                    "(" + each(Part::value) + ") " + first.after() + " (" + each(Part::parameter) + ")", values);
        }
        // A row comparison has one operator for all its columns.
        int last = parts.size() - 1;
        var later = compare(last, Part::after, values);
        for (int i = last - 1; i >= 0; i--) {
            later = compare(i, Part::notBefore, values)
                    .and(compare(i, Part::after, values).or(later));
        }
        return later;
    }

    RowFilter among(List<byte[]> keys) throws SQLException {
        var alternatives = new ArrayList<RowFilter>();
        for (byte[] key : keys) {
            var values = values(key);
            var tests = new ArrayList<RowFilter>();
            for (int i = 0; i < parts.size(); i++) {
                tests.add(compare(i, Part::equal, values));
            }
            alternatives.add(RowFilter.joined(" and ", tests));
        }
        return RowFilter.joined(" or ", alternatives);
    }

    List<Integer> rank(Connection connection, List<byte[]> keys, RowFilter filter) throws SQLException {
        var rows = keys.stream().map(JsonRow::of).toList();
        var params = new ArrayList<Object>();
        for (int i = 0; i < parts.size(); i++) {
            int member = i;
            var type = shape.typeOf(parts.get(i).column());
            params.add(rows.stream().map(key -> type.toSqlText(key.raw(member))).toArray(String[]::new));
        }
        params.addAll(filter.params());
        var sql = """
                select k.place - 1 from rows from (%s) with ordinality k (%s, place), lateral (select %s) %s
                 where %s order by %s""".formatted(
                        each(part -> "unnest(cast(? as text[]))"),
                        each(part -> "c" + part.column().id()),
                        each(part -> "cast(k.c" + part.column().id() + " as "
                                + part.column().type() + ") as "
                                + Identifier.quote(part.column().name())),
                        RowFilter.ALIAS,
                        filter.sql(),
                        orderBy());
        return Sql.list(connection, sql, row -> row.getInt(1), params.toArray());
    }

    private RowFilter compare(int place, Function<Part, String> operator, List<Object> values) {
        var part = parts.get(place);
        return new RowFilter(
                part.value() + " " + operator.apply(part) + " " + part.parameter(), List.of(values.get(place)));
    }

    private String each(Function<Part, String> sql) {
        return parts.stream().map(sql).collect(Collectors.joining(", "));
    }

    private List<Object> values(byte[] key) throws SQLException {
        var members = JsonRow.of(key);
        if (members.size() != parts.size()) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "The key does not fit " + shape.name() + ".",
                    "Give a value for each of " + each(part -> part.column().name()) + ".");
        }
        var values = new ArrayList<Object>();
        for (int i = 0; i < parts.size(); i++) {
            // Untyped, so that the type's own input function reads it and no cast from text is looked for.
            values.add(Pipeline.untyped(shape.typeOf(parts.get(i).column()).toSqlText(members.raw(i))));
        }
        return values;
    }
}
