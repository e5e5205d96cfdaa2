package dev.tidemark.capture.schema;

import dev.tidemark.capture.schema.Definition.Attribute;
import dev.tidemark.capture.schema.Definition.Member;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a written row shows of its table. If that is not as the sealer knows it, a migration went unreported. Waiting
 * for the comparison of the catalogs would log that migration after rows that already have its values.
 *
 * @param member the OID of the table or partition that was written
 */
public record RowEvidence(String clusterIdentity, Layout layout, String member, long fileNode) {
    /** Whether the row was written to the table as it is known. */
    public boolean fits(Definition known) {
        Member written = known.members().get(member);
        boolean sameFile = written == null
                ? known.members().isEmpty()
                : written.storage() == fileNode || written.storage() == Member.TRUNCATED;
        return known.clusterIdentity().equals(clusterIdentity) && sameFile && layout.matches(known);
    }

    /** The definition that it {@link #fits}, now that the row is in it. */
    public Definition addTo(Definition known) {
        Member written = known.members().get(member);
        return written == null || (written.storage() == fileNode && !written.empty())
                ? known
                : known.withMembers((oid, other) -> oid.equals(member)
                        ? other.storedIn(fileNode, other.toast()).withRows()
                        : other);
    }

    /**
     * What the table had become when the row was written. The catalogs cannot simply be taken, since they may be several
     * migrations further on. They only narrow down which columns changed, and give a new column's default.
     */
    public Definition infer(Connection connection, int tableId, Definition older) throws SQLException {
        boolean sameCluster = older.clusterIdentity().equals(clusterIdentity);
        Definition latest = DefinitionStore.describe(connection, tableId, layout.relation())
                .orElse(older.with(List.of(), List.of(), Map.of()));
        Map<String, Member> members = sameCluster ? members(older, latest) : Map.of();
        var untilRow = new StorageChange(older, latest.with(latest.columns(), latest.indexes(), members), Map.of());
        boolean fillsMayBeLost = new StorageChange(older, latest, Map.of()).moved() || movesLater(latest);

        var fields = layout.fields().stream()
                .sorted(Comparator.comparing(Layout.Field::number))
                .toList();
        int[] match = ColumnMatch.of(older.columns(), fields, sameCluster);
        var columns = new ArrayList<Attribute>();
        var newNames = new HashMap<String, String>();
        for (int place = 0; place < match.length; place++) {
            var field = fields.get(place);
            Optional<Attribute> last = latest.columns().stream()
                    .filter(column -> column.number() == field.number() && column.typeId() == field.typeId())
                    .findFirst();
            Attribute column;
            boolean mayBeConverted = false;
            if (match[place] == ColumnMatch.NEW) {
                column = DefinitionStore.describeField(connection, layout, field)
                        .filledWith(
                                fillsMayBeLost || last.map(Attribute::filled).orElse(true),
                                last.map(Attribute::fill).orElse(null));
            } else {
                Attribute was = older.columns().get(match[place]);
                newNames.put(was.name(), field.name());
                column = follow(connection, was, field, sameCluster);
                mayBeConverted = untilRow.mayHaveConverted(was, last.orElse(was.seenAs(field, null, null)));
            }
            // A restore gives the columns other numbers.
            var reads = match[place] == ColumnMatch.NEW || !sameCluster
                    ? last.map(Attribute::reads).orElse(null)
                    : column.reads();
            if (match[place] == ColumnMatch.NEW && last.isEmpty() && isInNewFile(older)) {
                // It has been dropped, and the catalogs no longer say whether it was generated. Adding such a column
                // rewrites the table, so after a rewrite it counts as computed from all the others.
                reads = fields.stream()
                        .map(Layout.Field::number)
                        .filter(number -> number != field.number())
                        .toList();
            }
            columns.add(column.seenAs(field, mayBeConverted ? null : column.stamp(), reads));
        }
        var indexes = older.indexes().stream()
                .filter(index -> newNames.keySet().containsAll(index.columns()))
                .map(index -> index.named(
                        index.name(),
                        index.columns().stream()
                                .map(name -> newNames.getOrDefault(name, name))
                                .toList()))
                .toList();
        return new Definition(
                clusterIdentity,
                layout.relation(),
                older.schema(),
                // Renaming a root does not reach its partitions' layouts, so theirs may be out of date.
                older.partitioned() ? older.name() : layout.name(),
                older.partitioned(),
                older.partition(),
                older.refusal(),
                columns,
                indexes,
                older.constraints(),
                sameCluster ? older.labels() : Map.of(),
                members);
    }

    private boolean isInNewFile(Definition known) {
        Member written = known.members().get(member);
        return written == null || written.storage() != fileNode;
    }

    private Attribute follow(Connection connection, Attribute was, Layout.Field field, boolean sameCluster)
            throws SQLException {
        if (sameCluster && was.typeId() == field.typeId()) {
            return was;
        }
        Attribute described = DefinitionStore.describeField(connection, layout, field);
        return !sameCluster && was.type().equals(described.type()) && was.form().equals(described.form())
                ? was
                : described;
    }

    private Map<String, Member> members(Definition older, Definition latest) {
        var members = new LinkedHashMap<>(older.members());
        if (members.isEmpty()) {
            return members;
        }
        Member last = latest.members().get(member);
        Member known = members.get(member);
        if (known == null) {
            known = last == null ? new Member(member, 0, 0, false, "", false, null) : last;
            members.put(member, known.storedIn(fileNode, known.toast()).withRows());
        } else if (known.storage() != fileNode && !movesLater(latest)) {
            // A migration rewrites all partitions at once. Taking them all spares a reset for each.
            members.replaceAll((oid, was) -> {
                Member now = latest.members().getOrDefault(oid, was);
                return was.storedIn(now.storage(), now.toast());
            });
        } else if (known.storage() != fileNode) {
            members.put(
                    member,
                    known.storedIn(fileNode, last != null && last.toast() == known.toast() ? known.toast() : 0));
        }
        return members;
    }

    /** Whether the row's file has been replaced since it was written. */
    private boolean movesLater(Definition latest) {
        Member last = latest.members().get(member);
        return last == null || last.storage() != fileNode;
    }
}
