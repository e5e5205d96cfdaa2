package dev.tidemark.rules.condition;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import java.util.Optional;

/** What the names in a condition stand for. A rule and a search look them up differently. */
public interface TestedTable {
    /** A table that a condition reads for membership. */
    record Other(Shape shape, TestedTable columns) {}

    TableName name();

    boolean has(String column);

    /** Throws an {@link ApiException} that names the column if it cannot be tested. */
    Column column(String name);

    /** Empty if values of the column cannot be compared. */
    Optional<ValueKind> kindOf(Column column);

    /** Throws an {@link ApiException} if that table cannot be read. */
    Other other(TableName table);

    default String describe(String column) {
        return name() + "." + Identifier.display(column);
    }
}
