package dev.tidemark.delivery.page;

import dev.tidemark.log.Mark;
import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.value.json.JsonBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list answer as it is written: JSON objects, bounded in number and in bytes. */
public final class Items {
    public static final int MAX_LIMIT = 50_000;

    /** A page ends with the item that passes this. */
    public static final int MAX_BYTES = 8 << 20;

    /** From this much, the size of the whole page is estimated. */
    private static final int SAMPLE_BYTES = 1 << 20;

    private final PageSize size;
    private final JsonBuffer out = new JsonBuffer().appendAscii("{\"items\":[");
    private int[] starts = new int[8];
    private int count;
    private int end;
    private boolean reserved;
    private String next = "";
    private boolean hasMore;
    private @Nullable String completeFrom;
    private List<NamedGap> gaps = List.of();
    private boolean hasNewGap;

    public Items(int limit) {
        this(limit, MAX_BYTES);
    }

    public Items(int limit, long maxBytes) {
        size = new PageSize(requireLimit(limit), maxBytes);
    }

    public static int requireLimit(int limit) {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST, "limit was " + limit + ".", "Use a limit from 1 to " + MAX_LIMIT + ".");
        }
        return limit;
    }

    /** Starts an item. The caller writes exactly one JSON object to the result. */
    public JsonBuffer add() {
        if (count > 0) {
            out.append(',');
        }
        if (!reserved && out.size() > SAMPLE_BYTES) {
            reserve();
        }
        if (count == starts.length) {
            starts = Arrays.copyOf(starts, 2 * count);
        }
        starts[count++] = out.size();
        return out;
    }

    /** Grown step by step, a full page would be copied five times over. */
    private void reserve() {
        reserved = true;
        long expected = Math.min(size.bytes(), (long) out.size() * size.items() / count);
        out.ensure((int) Math.max(0, expected + expected / 16 - out.size()));
    }

    public int count() {
        return count;
    }

    /** How many more items the page may take. */
    public int room() {
        return size.room(count, out.size());
    }

    public boolean isFull() {
        return room() <= 0;
    }

    /** Ends the list. A null {@code next} is for a list that cannot be resumed past its end. */
    public Items finish(@Nullable String nextToken, boolean more) {
        end = out.size();
        next = nextToken == null ? "" : nextToken;
        hasMore = more;
        out.append(']');
        with("next", nextToken);
        out.appendAscii(more ? ",\"hasMore\":true" : ",\"hasMore\":false");
        return this;
    }

    /** Adds a member to a finished list. */
    public Items with(String name, @Nullable String text) {
        out.append(',').appendString(name).append(':');
        if (text == null) {
            out.appendNull();
        } else {
            out.appendString(text);
        }
        return this;
    }

    public Items with(String name, long number) {
        out.append(',').appendString(name).append(':').appendLong(number);
        return this;
    }

    /** For a read without a start: the time of the horizon that it began at, or null if nothing was ever purged. */
    public Items completeFrom(@Nullable Mark horizon) {
        if (horizon == null) {
            return this;
        }
        completeFrom = horizon.committedAtText();
        return with("completeFrom", completeFrom);
    }

    /** Adds the member. With {@code anyNew}, the page ends a wait even if it has no items. */
    public Items gaps(List<NamedGap> named, boolean anyNew) {
        gaps = named;
        hasNewGap = anyNew;
        out.appendAscii(",\"gaps\":[");
        for (int i = 0; i < named.size(); i++) {
            named.get(i).write(i == 0 ? out : out.append(','));
        }
        out.append(']');
        return this;
    }

    public List<NamedGap> gaps() {
        return gaps;
    }

    public @Nullable String completeFrom() {
        return completeFrom;
    }

    public boolean hasMore() {
        return hasMore;
    }

    /** The whole answer of a finished list. */
    public Page toPage() {
        byte[] json = Arrays.copyOf(out.array(), out.size() + 1);
        json[out.size()] = '}';
        return new Page(json, next, hasMore, count == 0 && !hasNewGap);
    }

    public byte[] bytes() {
        return out.array();
    }

    public int from(int item) {
        return starts[item];
    }

    public int to(int item) {
        return item + 1 < count ? starts[item + 1] - 1 : end;
    }
}
