package dev.tidemark.capture.schema;

import dev.tidemark.capture.schema.Definition.Attribute;
import java.util.List;
import java.util.stream.IntStream;

/** Decides which column of an older definition a column is. */
final class ColumnMatch {
    static final int NEW = -1;

    private ColumnMatch() {}

    /**
     * Column numbers are exact in a table that kept its OID. A restored or replaced one is matched by name, and an
     * unknown name in the place of a vanished one counts as a rename.
     */
    static int[] of(List<Attribute> older, List<Layout.Field> newer, boolean keptOid) {
        if (keptOid) {
            var olderNumbers = older.stream().map(Attribute::number).toList();
            return newer.stream()
                    .map(Layout.Field::number)
                    .mapToInt(olderNumbers::indexOf)
                    .toArray();
        }
        var names = newer.stream().map(Layout.Field::name).toList();
        var olderNames = older.stream().map(Attribute::name).toList();
        return IntStream.range(0, names.size())
                .map(place -> {
                    int namesake = olderNames.indexOf(names.get(place));
                    boolean tookItsPlace = place < olderNames.size() && !names.contains(olderNames.get(place));
                    return namesake == NEW && tookItsPlace ? place : namesake;
                })
                .toArray();
    }
}
