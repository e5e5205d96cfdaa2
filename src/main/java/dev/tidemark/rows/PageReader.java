package dev.tidemark.rows;

import dev.tidemark.capture.intake.IntakeRow;
import dev.tidemark.catalog.Column;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.LargeRowTurn;
import dev.tidemark.db.Sql;
import dev.tidemark.log.key.RowEncoder;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.type.RowImage;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.PGStatement;

/**
 * Fetches and encodes one page. The driver holds a whole batch in memory, so a batch carries only the key of a wide row,
 * which is then fetched alone.
 */
final class PageReader {
    private static final int WIDE_ROW_BYTES = 32 << 10;
    private static final int FIRST_BATCH = 16;
    private static final int BATCH_GROWTH = 64;
    private static final int LARGEST_BATCH = 1024;

    private final Connection connection;
    private final RowQuery query;
    private final KeyOrder order;
    private final String imageSql;
    private final RowEncoder keyEncoder;
    private final RowEncoder rowEncoder;
    private final WideRows wideRows;
    private final RowImage image = new RowImage();
    private final JsonBuffer buffer = JsonBuffer.limitedTo(IntakeRow.MAX_IMAGE_BYTES);

    PageReader(Connection connection, RowQuery query, KeyOrder order) {
        this.connection = connection;
        this.query = query;
        this.order = order;
        var shape = query.shape();
        // The key comes first, so that one encoder reads it from a whole image and from an image of the key alone.
        var selected = Stream.concat(shape.keyColumns().stream(), query.columns().stream())
                .distinct()
                .toList();
        imageSql = RowEncoder.imageSql(RowFilter.ALIAS, selected);
        wideRows = new WideRows(connection, shape, selected);
        keyEncoder = RowEncoder.ofSelected(shape, selected, shape.keyColumns());
        rowEncoder = RowEncoder.ofSelected(shape, selected, query.columns());
    }

    LiveRows.Page read(RowFilter range, int maxRows, long maxBytes) throws SQLException {
        var filter = query.filter().and(range);
        var keyAliases = eachKeyColumn(column -> "k" + column.id());
        var keyList = eachKeyColumn(column -> RowFilter.ALIAS + "." + Identifier.quote(column.name()));
        var sql = """
                select coalesce(octet_length(image) > %1$d, true),
                       case when octet_length(image) <= %1$d then image else textin(record_out(row(%2$s))) end
                  from (select case when %3$s <= %1$d then %4$s end, %5$s
                          from %6$s %7$s where %8$s order by %9$s limit ?) page (image, %2$s)""".formatted(
                        WIDE_ROW_BYTES,
                        keyAliases,
                        wideRows.largestStoredValueSql(),
                        imageSql,
                        keyList,
                        query.shape().fromSql(),
                        RowFilter.ALIAS,
                        filter.sql(),
                        order.orderBy());
        var params =
                Stream.concat(filter.params().stream(), Stream.of(maxRows + 1L)).toArray();
        try (var statement = Sql.prepare(connection, sql, params)) {
            // A plan that was made without this page's key, limit and rule values could read the whole table.
            statement.unwrap(PGStatement.class).setPrepareThreshold(0);
            statement.setFetchSize(FIRST_BATCH);
            try (var fetched = statement.executeQuery();
                    var turn = new LargeRowTurn()) {
                return collect(fetched, turn, maxRows, maxBytes);
            }
        }
    }

    private LiveRows.Page collect(ResultSet fetched, LargeRowTurn turn, int maxRows, long maxBytes)
            throws SQLException {
        var rows = new ArrayList<LiveRow>();
        long bytes = 0;
        while (fetched.next()) {
            if (rows.size() == maxRows || (bytes >= maxBytes && !rows.isEmpty())) {
                return new LiveRows.Page(rows, true);
            }
            image.parse(fetched.getBytes(2));
            byte[] key = encode(keyEncoder);
            var live = fetched.getBoolean(1) ? readWide(key, turn) : new LiveRow(key, encode(rowEncoder));
            rows.add(live);
            bytes += key.length + live.row().length;
            // The server prints every row of a batch, also those that the page turns out to have no room for.
            long fitting = Math.max(0, maxBytes - bytes) / (bytes / rows.size()) + 1;
            fetched.setFetchSize((int) Math.min(fitting, Math.min(LARGEST_BATCH, BATCH_GROWTH * rows.size())));
        }
        return new LiveRows.Page(rows, false);
    }

    private LiveRow readWide(byte[] key, LargeRowTurn turn) throws SQLException {
        var row = order.among(List.of(key));
        byte[] text = wideRows.image(row, LargeRowTurn.BYTES);
        if (text == null) {
            turn.take();
            text = wideRows.image(row, IntakeRow.MAX_IMAGE_BYTES);
        }
        if (text == null) {
            return tooLarge(key, row);
        }
        try {
            image.parse(text);
            return new LiveRow(key, encode(rowEncoder));
        } catch (JsonBuffer.FullException escapedPastTheLimit) {
            buffer.clear();
            return tooLarge(key, row);
        }
    }

    private LiveRow tooLarge(byte[] key, RowFilter row) throws SQLException {
        if (!query.marksTooLarge()) {
            throw new ApiException(
                    ErrorCode.TOO_LARGE,
                    "The row %s of %s is over the limit of %d bytes."
                            .formatted(
                                    new String(key, StandardCharsets.UTF_8),
                                    query.shape().name(),
                                    IntakeRow.MAX_IMAGE_BYTES),
                    "Exclude its large column from tracking, or give the service a larger heap.");
        }
        image.parse(wideRows.imageOfSmallValues(row));
        return new LiveRow(key, encode(rowEncoder), true);
    }

    private String eachKeyColumn(Function<Column, String> sql) {
        return query.shape().keyColumns().stream().map(sql).collect(Collectors.joining(", "));
    }

    private byte[] encode(RowEncoder encoder) {
        encoder.write(image, buffer);
        byte[] json = buffer.toByteArray();
        buffer.clear();
        return json;
    }
}
