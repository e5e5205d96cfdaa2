package dev.tidemark.capture.schema;

import dev.tidemark.capture.schema.Definition.Attribute;
import java.util.List;
import java.util.stream.IntStream;

/** Decides which column of an older definition a column is. */
final class ColumnMatch {
    static final int NEW = -1;

    private ColumnMatch() {}

    /** For a table that kept its OID, where column numbers are exact. */
    static int[] byNumber(List<Attribute> older, List<Integer> numbers) {
        var olderNumbers = older.stream().map(Attribute::number).toList();
        return numbers.stream().mapToInt(olderNumbers::indexOf).toArray();
    }

    /** For a restored or replaced table. An unknown name in the place of a vanished one counts as a rename. */
    static int[] byName(List<Attribute> older, List<String> names) {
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
