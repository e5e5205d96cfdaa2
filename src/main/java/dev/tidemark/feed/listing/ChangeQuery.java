package dev.tidemark.feed.listing;

import dev.tidemark.feed.search.SearchParameters;
import dev.tidemark.log.Op;
import dev.tidemark.log.read.RangeRequest;
import dev.tidemark.log.token.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What /v1/changes or /v1/ddl was asked for, scope aside.
 *
 * @param cursor where an earlier page ended; it takes the place of the range's start, or with descending of the range
 * @param related also the rows that refer to the one that the filters name
 * @param schemaHistory only ddl entries, in their own form and past any horizon
 */
public record ChangeQuery(
        RangeRequest range,
        @Nullable Token cursor,
        FilterParameters filters,
        SearchParameters search,
        boolean related,
        boolean descending,
        boolean schemaHistory) {
    public ChangeQuery searching(SearchParameters wanted, boolean withRelated) {
        return new ChangeQuery(range, cursor, filters, wanted, withRelated, descending, schemaHistory);
    }

    /** Whether a page may be much work for few items. */
    public boolean searches() {
        return related || !search.isEmpty();
    }

    public static ChangeQuery changes(
            RangeParameters range, @Nullable String cursor, FilterParameters filters, Order order) {
        return of(range, cursor, filters, order, false);
    }

    public static ChangeQuery ddl(RangeParameters range, @Nullable String cursor, Order order) {
        return of(range, cursor, new FilterParameters(List.of(Op.DDL), null, null, null), order, true);
    }

    private static ChangeQuery of(
            RangeParameters range,
            @Nullable String cursorText,
            FilterParameters filters,
            Order order,
            boolean schemaHistory) {
        Token cursor = parseCursor(cursorText);
        var rest = cursor == null || order == Order.DESC
                ? range
                : new RangeParameters(cursorText, range.until(), range.from(), range.to(), range.partial());
        return new ChangeQuery(
                rest.parse(), cursor, filters, SearchParameters.NONE, false, order == Order.DESC, schemaHistory);
    }

    public static @Nullable Token parseCursor(@Nullable String cursor) {
        return cursor == null || cursor.isBlank() ? null : Token.parse("cursor", cursor);
    }
}
