package dev.tidemark.feed;

import dev.tidemark.log.Op;
import dev.tidemark.log.RangeRequest;
import dev.tidemark.log.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What /v1/changes or /v1/ddl was asked for, scope aside.
 *
 * @param cursor where an earlier page ended; it takes the place of the range's start, or with descending of the range
 * @param schemaHistory only ddl entries, in their own form and past any horizon
 */
record ChangeQuery(
        RangeRequest range, @Nullable Token cursor, FilterParameters filters, boolean descending, boolean schemaHistory) {

    static ChangeQuery changes(RangeParameters range, @Nullable String cursor, FilterParameters filters, Order order) {
        return new ChangeQuery(range.parse(), parseCursor(cursor), filters, order == Order.DESC, false);
    }

    static ChangeQuery ddl(RangeParameters range, @Nullable String cursor, Order order) {
        var filters = new FilterParameters(List.of(Op.DDL), null, null, null);
        return new ChangeQuery(range.parse(), parseCursor(cursor), filters, order == Order.DESC, true);
    }

    static @Nullable Token parseCursor(@Nullable String cursor) {
        return cursor == null || cursor.isBlank() ? null : Token.parse("cursor", cursor);
    }
}
