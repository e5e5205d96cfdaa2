package dev.tidemark.log.chain;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Times;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A purge or an erasure, as the chain records it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@Schema(
        description = "A purge or an erasure on record",
        requiredProperties = {"id", "kind", "at"})
public record Removal(
        @Schema(description = "Its link in the chain, which is also an erasure's id")
        long id,

        @Schema(enumeration = {"purge", "erasure"}) String kind,
        Instant at,
        @Nullable TableName table,

        @Schema(description = "Of an erasure: the first version that it touched") @Nullable
        Long fromVersion,

        @Schema(description = "The last version that it touched") @Nullable
        Long toVersion,

        @Schema(description = "Of a purge: the commit time of `toVersion`") @Nullable
        Instant committedAt,

        @Schema(description = "Who asked for it; `retention` for a scheduled cleanup") @Nullable
        String actor,

        @Schema(description = "Of an erasure: column names, `$key`, `$actor`, `$context`") @Nullable
        List<String> erased,

        @Schema(description = "Of an erasure: how many entries it touched") @Nullable
        Long entries) {

    /** The first {@code limit} that follow a link. */
    public static List<Removal> after(Connection connection, Catalog catalog, long link, int limit)
            throws SQLException {
        return new ChainStore(connection)
                .removalsAfter(link, limit).stream()
                        .map(found -> of(found, catalog))
                        .toList();
    }

    private static Removal of(Link link, Catalog catalog) {
        var table = catalog.byId((int) link.ref()).map(Table::name).orElse(null);
        if (link.kind().equals(Link.PURGE)) {
            var purge = link.read(PurgeRecord.class);
            return new Removal(
                    link.number(),
                    link.kind(),
                    Times.instant(purge.at()),
                    table,
                    null,
                    purge.version(),
                    Times.instant(purge.time()),
                    purge.actor(),
                    null,
                    null);
        }
        var erasure = link.read(ErasureRecord.class);
        boolean any = erasure.entries() > 0;
        return new Removal(
                link.number(),
                link.kind(),
                Times.instant(erasure.at()),
                table,
                any ? erasure.firstVersion() : null,
                any ? erasure.lastVersion() : null,
                null,
                erasure.actor(),
                erasure.erased(),
                erasure.entries());
    }
}
