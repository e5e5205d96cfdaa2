package dev.tidemark.tracking;

import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.intake.Notice;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TrackingOptions;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Captures the secret columns that an admin names elsewhere than in a table's options, as in a collection. */
@Singleton
public class SecretColumns {
    private final AdminEvents adminEvents;

    SecretColumns(AdminEvents adminEvents) {
        this.adminEvents = adminEvents;
    }

    /**
     * Adds to {@code keepColumns} those of the names that are left out only for being secret, if the caller's transaction
     * commits. Returns the table as it will be then.
     */
    public Table keep(Connection connection, Caller admin, Table table, Collection<String> names) throws SQLException {
        List<Column> kept = table.shape().secretColumns().stream()
                .filter(column -> names.contains(column.name()))
                .toList();
        if (kept.isEmpty()) {
            return table;
        }
        var keptNames = kept.stream().map(Column::name).toList();
        var options = TrackingOptions.DEFAULTS.withColumns(null, null, keptNames);
        AdminNotices.send(connection, table.id(), Notice.Kind.KEEP, Map.of("options", options));
        adminEvents.record(connection, admin, "table.track", table.name().toString(), options);
        return table.with(capturing(table.shape(), kept), table.options().keepingSecrets(keptNames));
    }

    private static Shape capturing(Shape shape, List<Column> kept) {
        Shape.Body body = shape.body();
        var columns = body.columns().stream()
                .map(column -> kept.contains(column)
                        ? new Column(column.id(), column.name(), column.type(), column.form(), true, column.generated())
                        : column)
                .toList();
        var secret = shape.secretColumns().stream()
                .filter(column -> !kept.contains(column))
                .map(Column::id)
                .toList();
        return new Shape(
                shape.id(),
                shape.tableId(),
                new Shape.Body(
                        body.schema(), body.name(), body.partitioned(), body.capture(), columns, body.key(), secret));
    }
}
