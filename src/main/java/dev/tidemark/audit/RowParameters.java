package dev.tidemark.audit;

import dev.tidemark.audit.past.RowCursor;
import dev.tidemark.db.TableName;
import dev.tidemark.feed.search.SearchParameters;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Times;
import dev.tidemark.log.count.TransactionStore;
import dev.tidemark.log.read.History;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.ws.rs.QueryParam;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.jspecify.annotations.Nullable;

/** Which rows to read, and as of when. */
public record RowParameters(
        @QueryParam("table") @Parameter(description = "The table's name in SQL syntax", required = true) @Nullable
        String table,

        @QueryParam("key") @Parameter(description = "One row's key, as JSON") @Nullable
        String key,

        @QueryParam("at") @Parameter(description = "As of this commit time, which is included") @Nullable
        String at,

        @QueryParam("token") @Parameter(description = "As of this token of the table's scope") @Nullable
        String token,

        @QueryParam("version") @Parameter(description = "As of the end of this transaction") @Nullable
        Long version,

        @QueryParam("where")
        @Parameter(description = "Only rows that meet this condition. " + SearchParameters.CONDITION)
        @Nullable
        String where,

        @QueryParam("search")
        @Parameter(description = "Only rows with this text in a value, in any letter case")
        @Nullable
        String search,

        @QueryParam("cursor") @Parameter(description = "The previous page's `next`, which keeps its moment") @Nullable
        String cursor) {

    SearchParameters searched() {
        return new SearchParameters(where, search, null, null);
    }

    TableName tableName() {
        if (table == null) {
            throw new ApiException(ErrorCode.INVALID_REQUEST, "table is missing.", "Name one tracked table.");
        }
        return TableName.parse(table);
    }

    /** A commit at the given time counts, so the moment lies just before this. */
    Optional<Instant> end() {
        return Optional.ofNullable(at)
                .map(time -> Times.parse("at", time, Instant.now()).plusNanos(1));
    }

    RowCursor start(Connection connection, Head head, Coverage coverage, Optional<Instant> end) throws SQLException {
        if (Stream.of(at, token, version).filter(Objects::nonNull).count() > 1) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "More than one of at, token and version was given.",
                    "Give one, or none for now.");
        }
        if (cursor != null && !cursor.isBlank()) {
            return RowCursor.read(
                    Token.parse("cursor", cursor).require(Token.Purpose.ROWS, coverage.scope(), head.catalog()));
        }
        var history = History.of(connection, head);
        if (token != null) {
            var given = Token.parse("token", token).require(Token.Purpose.POSITION, coverage.scope(), head.catalog());
            return RowCursor.start(history.requireValid(given.mark(), coverage.tableIds()), false);
        }
        if (version != null) {
            if (version < 0 || version > head.version()) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        "version was " + version + ".",
                        "Use one that GET /v1/transactions lists.");
            }
            return RowCursor.start(
                    TransactionStore.commitAtOrBefore(connection, version).orElse(Mark.ORIGIN), false);
        }
        return end.isPresent()
                ? RowCursor.start(history.lastBefore(end.get()), false)
                : RowCursor.start(Mark.of(head), true);
    }
}
