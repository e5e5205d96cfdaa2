package dev.tidemark.capture.schema;

import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.TableOptions;
import dev.tidemark.catalog.TableStatus;
import org.jspecify.annotations.Nullable;

/** What the sealer knows of a table at its place in the log. The shape's columns line up with the definition's. */
public record TableState(
        Shape shape,
        TableStatus status,
        @Nullable String problem,
        long startedVersion,
        CaptureHealth health,
        Memory memory) {

    /**
     * The part that only the sealer reads.
     *
     * @param empty the table was created while tracked and has had no row yet, so no change to it needs a reset
     * @param reprintedAt the intake's sequence value when a change to one of its types was last sealed
     */
    public record Memory(
            Definition definition, TableOptions options, int lastColumnId, boolean empty, long reprintedAt) {
        public Memory withReprintAt(long seq) {
            return new Memory(definition, options, lastColumnId, empty, seq);
        }
    }

    public int id() {
        return shape.tableId();
    }

    public Definition definition() {
        return memory.definition();
    }

    /** As far as is known. Nothing is known of a table since its tracking was stopped. */
    public boolean exists() {
        return status != TableStatus.DROPPED && status != TableStatus.UNTRACKED;
    }

    public TableState withRows() {
        return with(definition(), false);
    }

    /** With what a row or a TRUNCATE has shown of its files. */
    public TableState with(Definition definition, boolean empty) {
        return new TableState(
                shape,
                status,
                problem,
                startedVersion,
                health,
                new Memory(definition, memory.options(), memory.lastColumnId(), empty, memory.reprintedAt()));
    }

    public TableState withOptions(TableOptions options) {
        return new TableState(
                shape,
                status,
                problem,
                startedVersion,
                health,
                new Memory(memory.definition(), options, memory.lastColumnId(), memory.empty(), memory.reprintedAt()));
    }

    public TableState ended(TableStatus endStatus, String why) {
        return new TableState(
                shape, endStatus, why, startedVersion, health, withRows().memory());
    }
}
