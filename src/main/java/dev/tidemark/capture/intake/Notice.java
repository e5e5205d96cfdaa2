package dev.tidemark.capture.intake;

import dev.tidemark.capture.schema.Definition;
import dev.tidemark.capture.schema.Statement;
import dev.tidemark.catalog.OptionsPatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The details of an event that {@code tidemark.note} put in the intake. Its kind decides which are present.
 *
 * @param schema the schema whose options these are, or together with which the table starts
 * @param current the definition is certain to follow every one sealed before it
 * @param created the statement made the table
 * @param refilled an application's truncate trigger ran before ours and wrote rows, whose entries precede this event
 * @param root the table that a truncate or rewrite belongs to
 * @param relations what was truncated or dropped
 */
public record Notice(
        @Nullable String command,
        @Nullable String statement,
        @Nullable Definition definition,
        @Nullable OptionsPatch options,
        @Nullable String schema,
        boolean current,
        boolean created,
        boolean refilled,
        long root,
        @Nullable List<Long> relations,
        Statement.@Nullable Rewrite rewrite) {

    public enum Kind {
        TRACK,
        OPTIONS,
        /** All options of a schema, for each of its tables. */
        SCHEMA_OPTIONS,
        /** Secret columns to add to a table's keepColumns. */
        KEEP,
        UNTRACK,
        /** An erasure blanked some entries. Its details are no notice, and go into the log as they are. */
        ERASE,
        TRUNCATE,
        /** The DDL event that follows gave the table's rows new values. */
        REWRITE,
        DDL,
        DROP,
        DROP_INDEX,
        /** An event trigger may have missed something. */
        DOUBT
    }

    public boolean concerns(long relation) {
        return relations != null && relations.contains(relation);
    }
}
