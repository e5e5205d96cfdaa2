package dev.tidemark.retention;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Table;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.Collection;

/** A hold keeps a table's history from every purge and erasure. */
public final class Holds {
    private Holds() {}

    /**
     * Call it before removing anything. A hold may be set meanwhile, so call it again with a fresh catalog after
     * {@code CatalogStore.announceChange}, whose lock keeps a later one waiting until the removal has committed.
     */
    public static void requireNone(Catalog catalog, Collection<Table> tables) {
        var held = tables.stream()
                .flatMap(table -> catalog.byId(table.id()).stream())
                .filter(catalog::isHeld)
                .findFirst();
        if (held.isPresent()) {
            throw new ApiException(
                    ErrorCode.ON_HOLD,
                    "The history of " + held.get().name() + " is on hold, so nothing was removed.",
                    "Lift the hold first, with \"hold\": false on the table or its schema.");
        }
    }
}
