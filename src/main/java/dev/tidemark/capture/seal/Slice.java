package dev.tidemark.capture.seal;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one round added to the log.
 *
 * @param after where the log ended before it
 * @param entries all from there to the head, or null if they are only in the database
 */
public record Slice(Mark after, Head head, @Nullable List<Entry> entries) {}
