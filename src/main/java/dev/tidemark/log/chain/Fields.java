package dev.tidemark.log.chain;

import dev.tidemark.value.json.JsonBuffer;
import java.security.MessageDigest;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The parts of an entry that can be erased, numbered: key, actor, context, then the columns. */
final class Fields {
    static final int KEY = 0;
    static final int ACTOR = 1;
    static final int CONTEXT = 2;
    static final int FIRST_COLUMN = 3;

    private static final List<String> NAMES = List.of(Redactor.KEY, Redactor.ACTOR, Redactor.CONTEXT);

    final StoredEntry entry;
    final @Nullable Cells cells;
    final int count;

    Fields(StoredEntry entry, @Nullable Cells cells) {
        this.entry = entry;
        this.cells = cells;
        count = FIRST_COLUMN + (cells == null ? 0 : cells.columns.size());
    }

    String name(int field) {
        return field < FIRST_COLUMN ? NAMES.get(field) : cells().columns.name(field - FIRST_COLUMN);
    }

    /** Whether the field needs no commitment, because the entry lacks it. */
    boolean isImplied(int field) {
        return field < FIRST_COLUMN && isBlank(field);
    }

    /** Whether the field is as an erasure leaves it. */
    boolean isBlank(int field) {
        return switch (field) {
            case KEY -> entry.rowId == null && entry.key == null && entry.previousKey == null;
            case ACTOR -> entry.actor == null;
            case CONTEXT -> entry.context == null;
            default -> cells().isBlank(field - FIRST_COLUMN);
        };
    }

    /** Feeds the value of a field that is not implied. */
    void feed(int field, MessageDigest digest) {
        switch (field) {
            case KEY -> {
                var parts = new JsonBuffer(96);
                EntryHasher.blob(entry.rowId, parts);
                EntryHasher.blob(entry.key, parts);
                EntryHasher.blob(entry.previousKey, parts);
                digest.update(parts.array(), 0, parts.size());
            }
            case ACTOR -> digest.update(entry.actor);
            case CONTEXT -> digest.update(entry.context);
            default -> cells().feed(field - FIRST_COLUMN, digest);
        }
    }

    private Cells cells() {
        return Objects.requireNonNull(cells);
    }
}
