package dev.tidemark.log.lineage;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Table;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.lineage.EraScan.Sought;
import dev.tidemark.log.lineage.Lineage.Stretch;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.value.json.JsonRow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Finds all entries of one row of one table, back through every key that the table has had. */
public final class RowTrace {
    private final FoundRows result;
    private final Connection connection;
    private final LogStore log;
    private final Table table;
    private boolean logged;
    private boolean nameGivenUp;

    /**
     * Adds what it finds to the result.
     *
     * @param keyBefore the key is one that the row had before this version
     * @param live the row as the table held it before the last era's end, if it has the key
     */
    public RowTrace(
            Connection connection,
            LogStore log,
            FoundRows result,
            List<KeyEra> eras,
            byte[] key,
            long keyBefore,
            byte @Nullable [] live)
            throws SQLException {
        this.connection = connection;
        this.log = log;
        this.result = result;
        table = result.table();
        var names = JsonRow.of(key).names();
        int begun = (int)
                eras.stream().filter(each -> each.after().version() < keyBefore).count();
        int era = begun - 1;
        while (era >= 0 && !KeyEra.isKeyedBy(eras.get(era).shape(), names)) {
            era--;
        }
        var shape = era < 0 ? table.shape() : eras.get(era).shape();
        var columns =
                names.stream().flatMap(name -> shape.column(name).stream()).toList();
        var named = new Sought(KnownRow.of(shape, key), columns.size() == names.size() ? columns : List.of());
        var alive = List.of(named);
        if (era >= 0) {
            boolean isLast = era == eras.size() - 1;
            var row = live == null || !isLast ? named.row : KnownRow.of(table.shape(), live);
            alive = underNamedKey(eras.get(era), row, isLast);
        }
        for (int earlier = (era < 0 ? begun : era) - 1; earlier >= 0; earlier--) {
            if (eras.get(earlier).endsInRewrite() && (era >= 0 || earlier < begun - 1)) {
                noteRewrite(eras.get(earlier), alive, named.row);
                break;
            }
            alive = underEarlierKey(eras.get(earlier), alive, named);
        }
    }

    public boolean hasEntries() {
        return logged;
    }

    /** Returns the rows that came from before the era, as they were then. */
    private List<Sought> underNamedKey(KeyEra era, KnownRow row, boolean isLast) throws SQLException {
        var lineage = era.lineage(connection, log);
        var whole = lineage.whole(row.keyUnder(era.shape()));
        var found = follow(lineage, List.of(whole));
        if (!isLast) {
            noteOutliving(era, found);
        }
        return aliveAtStart(era, found, Map.of(whole.rowId(), row));
    }

    private List<Sought> underEarlierKey(KeyEra era, List<Sought> alive, Sought named) throws SQLException {
        var lineage = era.lineage(connection, log);
        var key = era.shape().keyColumns();
        var seeds = new ArrayList<Stretch>();
        var known = new HashMap<UUID, KnownRow>();
        var placed = new ArrayList<Sought>();
        for (var row : alive) {
            if (row.row.fills(key)) {
                var seed = lineage.lifetime(new Lineage.KeyAt(row.row.keyUnder(era.shape()), era.until()));
                // After a change of type, finding nothing may only mean that the key was spelled otherwise.
                if (row.row.spellsLike(key) || edgeOf(seed, false) != null) {
                    seeds.add(seed);
                    known.put(seed.rowId(), row.row);
                    placed.add(row);
                }
            }
        }
        var scan = new EraScan(alive, named, nameGivenUp);
        try (var entries = log.open(connection, era.entries(table).newestFirst())) {
            for (var entry = entries.next(); entry != null; entry = entries.next()) {
                if (entry.op().changesOneRow()) {
                    scan.add(entry);
                }
            }
        }
        nameGivenUp = scan.givenUp();
        result.keyless().addAll(scan.keyless);
        logged |= !scan.keyless.isEmpty();
        for (var place : scan.keyed) {
            seeds.add(lineage.lifetime(place));
        }
        var found = follow(lineage, seeds);
        var seeded = seeds.stream().map(Stretch::rowId).toList();
        noteOutliving(
                era,
                found.stream().filter(other -> !seeded.contains(other.rowId())).toList());

        var unmet = scan.sought.stream().filter(row -> !placed.contains(row)).toList();
        if (unmet.stream().anyMatch(row -> row.inDoubt)) {
            result.gaps()
                    .add("Up to version " + era.until().version() + ", " + table.name() + " had " + keyOf(era)
                            + ", and those entries do not tell which are this row's."
                            + (key.isEmpty() ? "" : " Erase by the key that it had then."));
        }
        var earlier = new ArrayList<>(aliveAtStart(era, found, known));
        unmet.forEach(row -> earlier.add(new Sought(row.row, row.key)));
        return earlier;
    }

    private List<Stretch> follow(Lineage lineage, List<Stretch> seeds) throws SQLException {
        var found = lineage.from(seeds, result.doubts());
        result.stretches().addAll(found);
        return found;
    }

    /** @param known what stands for a key that has no entry in the era */
    private List<Sought> aliveAtStart(KeyEra era, List<Stretch> found, Map<UUID, KnownRow> known) throws SQLException {
        var alive = new ArrayList<Sought>();
        for (var stretch : found) {
            var first = edgeOf(stretch, false);
            logged |= first != null;
            var row = first == null
                    ? known.get(stretch.rowId())
                    : first.op() == Op.INSERT ? null : KnownRow.in(first, first.before());
            if (row != null) {
                alive.add(new Sought(row, era.shape().keyColumns()));
            }
        }
        return alive;
    }

    /** Entries under the same values may be another row's, so they are neither erased nor passed over in silence. */
    private void noteRewrite(KeyEra era, List<Sought> alive, KnownRow named) throws SQLException {
        boolean nameWasUsed = named.fills(era.shape().keyColumns())
                && edgeOf(era.lineage(connection, log).whole(named.keyUnder(era.shape())), false) != null;
        if (!alive.isEmpty() || nameWasUsed) {
            long version = era.until().version();
            result.gaps()
                    .add("Version " + version + " may have rewritten the key values of " + table.name()
                            + ", and earlier entries were left. Erase by the key that the row had then, with \"keyBeforeVersion\": "
                            + version + ".");
        }
    }

    private void noteOutliving(KeyEra era, List<Stretch> found) throws SQLException {
        for (var stretch : found) {
            var last = stretch.until().equals(era.until()) ? edgeOf(stretch, true) : null;
            if (last != null && last.op() != Op.DELETE) {
                result.gaps()
                        .add("The row was still in " + table.name() + " when version "
                                + era.until().version() + " replaced " + keyOf(era) + ". Erase by its later key too.");
                return;
            }
        }
    }

    private @Nullable Entry edgeOf(Stretch stretch, boolean last) throws SQLException {
        var query = LogQuery.of(null, stretch.after(), stretch.until())
                .ofRows(List.of(stretch.rowId()))
                .expecting(1);
        try (var entries = log.open(connection, last ? query.newestFirst() : query)) {
            return entries.next();
        }
    }

    private static String keyOf(KeyEra era) {
        var names = era.shape().keyColumns().stream().map(Column::name).toList();
        return names.isEmpty() ? "no key" : "the key (" + String.join(", ", names) + ")";
    }
}
