package dev.tidemark.log.lineage;

import dev.tidemark.catalog.Table;
import dev.tidemark.log.Position;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Where the entries of some rows of one table lie. The lists are filled while the rows are searched for.
 *
 * @param end how far the log was searched
 * @param gaps sentences about entries that may be the rows' and were not found
 */
public record FoundRows(
        Table table,
        Position end,
        List<Lineage.Stretch> stretches,
        List<Keyless> keyless,
        List<Lineage.Doubt> doubts,
        Set<String> gaps) {
    /** An entry that has no key to find it by. */
    public record Keyless(Position at, int shapeId) {}

    public FoundRows(Table table, Position end) {
        this(table, end, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new LinkedHashSet<>());
    }

    /** Whether a row of the table may have the stretch's key now. */
    public boolean isOpen(Lineage.Stretch stretch) {
        return table.isLive() && stretch.until().equals(end);
    }

    public List<byte[]> openKeys() {
        return stretches.stream().filter(this::isOpen).map(Lineage.Stretch::key).toList();
    }

    public boolean isEmpty() {
        return stretches.isEmpty() && keyless.isEmpty();
    }
}
