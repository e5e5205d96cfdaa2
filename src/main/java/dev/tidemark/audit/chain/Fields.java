package dev.tidemark.audit.chain;

import dev.tidemark.problem.ApiException;
import dev.tidemark.value.JsonBuffer;
import dev.tidemark.value.JsonRow;
import java.security.MessageDigest;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The parts of an entry that can be erased, numbered: key, actor, context, the new row's columns, the old row's. */
final class Fields {
    static final int KEY = 0;
    static final int ACTOR = 1;
    static final int CONTEXT = 2;
    static final int FIRST_COLUMN = 3;

    private static final List<String> NAMES = List.of(Redactor.KEY, Redactor.ACTOR, Redactor.CONTEXT);

    final StoredEntry entry;
    final @Nullable JsonRow after;
    final @Nullable JsonRow before;
    final int firstBefore;
    final int count;

    Fields(StoredEntry entry) {
        this.entry = entry;
        after = parse(entry.after);
        before = parse(entry.before);
        firstBefore = FIRST_COLUMN + (after == null ? 0 : after.size());
        count = firstBefore + (before == null ? 0 : before.size());
    }

    String name(int field) {
        return field < FIRST_COLUMN ? NAMES.get(field) : image(field).name(member(field));
    }

    /** Whether the field needs no commitment: the entry lacks it, or it is an old value that equals the new one. */
    boolean isImplied(int field) {
        if (field < FIRST_COLUMN) {
            return isBlank(field);
        }
        int member = member(field);
        return field >= firstBefore
                && after != null
                && member < after.size()
                && after.sameValue(member, image(field), member);
    }

    /** Whether the field is as an erasure leaves it. */
    boolean isBlank(int field) {
        return switch (field) {
            case KEY -> entry.rowId == null && entry.key == null && entry.previousKey == null;
            case ACTOR -> entry.actor == null;
            case CONTEXT -> entry.context == null;
            default -> image(field).isNull(member(field));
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
            default -> {
                var image = image(field);
                int from = image.valueFrom(member(field));
                digest.update(image.bytes(), from, image.valueTo(member(field)) - from);
            }
        }
    }

    private JsonRow image(int field) {
        return Objects.requireNonNull(field < firstBefore ? after : before);
    }

    private int member(int field) {
        return field - (field < firstBefore ? FIRST_COLUMN : firstBefore);
    }

    private static @Nullable JsonRow parse(byte @Nullable [] image) {
        try {
            return image == null ? null : JsonRow.of(image);
        } catch (ApiException notAnObject) {
            // Only tampering does this, and it must not stop the chain. The hasher takes such bytes as they are.
            return null;
        }
    }
}
