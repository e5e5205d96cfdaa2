package dev.tidemark.catalog;

import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * A table that is or was tracked, as it stands now.
 *
 * @param problem why it is not capturing, in words for the user
 * @param partition it is suspended, and has become a partition of another table
 * @param startedVersion the version of its first entry, the reset that started tracking
 */
public record Table(
        int id,
        Shape shape,
        TableStatus status,
        @Nullable String problem,
        boolean partition,
        TableOptions options,
        boolean viaSchema,
        long startedVersion,
        Horizon horizon) {

    public TableName name() {
        return shape.name();
    }

    /** Whether the table exists and is tracked, so that its current rows belong to this history. */
    public boolean isLive() {
        return status == TableStatus.CAPTURING || status == TableStatus.INTERRUPTED;
    }

    /** As it would be with other options, for a check or a dry run. */
    public Table with(Shape otherShape, TableOptions otherOptions) {
        return new Table(id, otherShape, status, problem, partition, otherOptions, viaSchema, startedVersion, horizon);
    }

    public Table requireKey() {
        if (shape.keyColumns().isEmpty()) {
            throw new ApiException(
                    ErrorCode.KEY_REQUIRED,
                    name() + " has no primary key, or only a deferrable one.",
                    "Add one, or track the table with \"key\" naming a unique index on non-null columns.");
        }
        return this;
    }
}
