package dev.tidemark.compat;

import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.Column;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.SyncCollection;
import java.util.LinkedHashMap;
import java.util.Map;

/** A collection's tables under the names that WatermelonDB knows them by, which have no schema. */
final class MelonTables {
    private MelonTables() {}

    /** In the collection's order. */
    static Map<String, ClientTable> of(SyncCollection collection, Caller caller) {
        var tables = new LinkedHashMap<String, ClientTable>();
        for (var ruled : collection.ruledTables()) {
            var table = ClientTable.of(ruled, caller);
            if (tables.put(table.name().name(), table) != null) {
                throw unfit(
                        "Two of the collection's tables are named "
                                + table.name().name() + ".",
                        "Leave one out.");
            }
            for (Column column : table.columns()) {
                if (MelonValues.RESERVED.contains(column.name())
                        && !(column.name().equals(MelonValues.ID) && column.equals(table.keyColumn()))) {
                    throw unfit(
                            "WatermelonDB reserves the name of " + table.name() + "." + column.name() + ".",
                            "Leave it out of the collection's columns.");
                }
            }
        }
        return tables;
    }

    private static ApiException unfit(String what, String remedy) {
        return new ApiException(ErrorCode.CONFLICT, what, remedy);
    }
}
