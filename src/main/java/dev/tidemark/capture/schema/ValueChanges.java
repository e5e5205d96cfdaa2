package dev.tidemark.capture.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.capture.schema.Definition.Attribute;
import dev.tidemark.catalog.Cast;
import dev.tidemark.catalog.ValueHistory;
import dev.tidemark.db.ddl.AlterTable;
import dev.tidemark.db.ddl.AlterTable.Conversion;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.type.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out what became of each column's values between two definitions. Doubt counts as a rewrite. */
final class ValueChanges {
    /** Types below this OID are built in. Any other may be a domain with a default of its own. */
    private static final long FIRST_CUSTOM_TYPE = 16_384;

    private final Definition older;
    private final Definition newer;
    private final Statement statement;
    private final StorageChange unreported;
    private final @Nullable AlterTable clauses;

    ValueChanges(Definition older, Definition newer, Statement statement) {
        this.older = older;
        this.newer = newer;
        this.statement = statement;
        unreported = new StorageChange(older, newer, statement.rewrites());
        var names = newer.columns().stream().map(Attribute::name).toList();
        clauses = AlterTable.parse(statement.text())
                .filter(parsed -> names.containsAll(parsed.conversions().keySet()))
                .orElse(null);
    }

    /** The history that a new column starts with. */
    ValueHistory ofNew(Attribute column) {
        String fill = statement.rewrites().values().stream()
                .map(rewrite -> rewrite.fills().get(column.name()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(column.fill());
        if (fill != null && older.isComparableWith(newer)) {
            byte[] text = fill.getBytes(UTF_8);
            var json = new JsonBuffer();
            ValueType.of(column.form()).writeJson(text, 0, text.length, json);
            return ValueHistory.filledWith(json.toString());
        }
        return isNullInOlderRows(column) ? ValueHistory.NONE : ValueHistory.NONE.rewritten();
    }

    /** The casts that lead from a column's old values to its new ones, or empty if there is no telling. */
    Optional<List<Cast>> of(Attribute was, Attribute now) {
        if (unreported.mayHaveConverted(was, now)) {
            return Optional.empty();
        } else if (isReprinted(was, now)) {
            return isRelabelled(was, now) ? Optional.of(List.of(relabelling(now))) : Optional.empty();
        } else if (!older.isComparableWith(newer)) {
            boolean same = was.type().equals(now.type()) && was.form().equals(now.form());
            return same ? Optional.of(List.of()) : Optional.empty();
        } else if (!statement.rewrites().isEmpty() && unreported.mayBeRetyped(was, now)) {
            if (clauses == null) {
                return Optional.empty();
            }
            Conversion conversion = clauses.conversions().get(now.name());
            if (conversion != null) {
                return LosslessCasts.ofRewrite(was, now, conversion);
            }
        }
        return LosslessCasts.withoutRewrite(was, now);
    }

    /** Whether an enum or composite type changed how values print, which needs no lock that writers would wait for. */
    boolean isReprinted(Attribute was, Attribute now) {
        if (!older.clusterIdentity().equals(newer.clusterIdentity())) {
            return false;
        }
        return (was.typeId() == now.typeId() && !was.form().equals(now.form()))
                || !renamedLabels(now).isEmpty();
    }

    /** Each label that the column's values can hold and that has a new name, to that name. */
    Map<String, String> renamedLabels(Attribute column) {
        // A definition of format 1 does not say which column has which labels.
        var oids = Objects.requireNonNullElse(
                column.labels(),
                column.typeId() < FIRST_CUSTOM_TYPE
                        ? List.<String>of()
                        : newer.labels().keySet());
        var renamed = new TreeMap<String, String>();
        for (String oid : oids) {
            String from = older.labels().get(oid);
            String to = newer.labels().get(oid);
            if (from != null && to != null && !from.equals(to)) {
                renamed.put(from, to);
            }
        }
        return renamed;
    }

    /** Of a renaming that was not reported there is no telling which entries came before it. */
    private boolean isRelabelled(Attribute was, Attribute now) {
        return "ALTER TYPE".equals(statement.command())
                && was.typeId() == now.typeId()
                && now.enumerated()
                && now.labels() != null;
    }

    private Cast relabelling(Attribute column) {
        var json = new HashMap<String, String>();
        renamedLabels(column).forEach((from, to) -> json.put(quoted(from), quoted(to)));
        return Cast.replacing(json);
    }

    private static String quoted(String label) {
        return new JsonBuffer().appendString(label).toString();
    }

    private boolean isNullInOlderRows(Attribute column) {
        if (column.filled() || !older.isComparableWith(newer)) {
            return false;
        } else if (clauses == null || !clauses.adds(column.name())) {
            return !unreported.moved() && statement.rewrites().isEmpty();
        }
        return statement.rewrites().isEmpty()
                || !(column.hasDefault() || column.notNull() || column.typeId() >= FIRST_CUSTOM_TYPE);
    }
}
