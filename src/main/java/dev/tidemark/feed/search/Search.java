package dev.tidemark.feed.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.search.Summary;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A request's {@link SearchParameters}, read and bound to its scope. For one thread at a time. */
public final class Search implements Predicate<Entry>, Summary.Test {
    private static final int MAX_TEXT_CHARS = 1000;
    private static final ObjectMapper INPUT = new ObjectMapper()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

    /** A page's budget counts only entries. So after this much of summaries, entries are read until that is spent. */
    private static final long SUMMARY_BYTES_PER_PAGE = 1L << 30;

    private final ExcludedValues excluded;
    private final @Nullable RowCondition where;
    private final @Nullable FoldedText text;
    private final @Nullable JsonNode context;
    private final byte @Nullable [] dbUser;

    /** What a block's filters must hold. */
    private final long[] textRuns;

    private final long[] wholeValues;

    private final FoldedText searched = new FoldedText();

    /** A transaction's entries mostly share one context, which is then read once. */
    private byte[] lastContext = {};

    private boolean lastContextMatched;
    private long summaryBytes;

    /** @param shapes all that the caller may read of the scope's tables, oldest first */
    Search(SearchParameters given, List<Shape> shapes, ExcludedValues excluded) {
        this.excluded = excluded;
        where = given.where() == null
                ? null
                : new RowCondition(parse("where", given.where(), "{\"price\": {\"gt\": 100}}"), shapes, excluded);
        text = given.search() == null ? null : FoldedText.of(requireText(given.search()));
        context = given.context() == null ? null : parse("context", given.context(), "{\"ticket\": 518}");
        dbUser = given.dbUser() == null ? null : given.dbUser().getBytes(UTF_8);

        var runs = LongStream.builder();
        if (text != null) {
            text.forEachRun(runs);
        }
        textRuns = runs.build().toArray();
        var values = LongStream.builder();
        if (context != null) {
            Contexts.scalars(context).forEach(scalar -> values.add(SummaryValues.item(SummaryValues.CONTEXT, scalar)));
        }
        if (given.dbUser() != null) {
            values.add(SummaryValues.item(SummaryValues.DB_USER, given.dbUser()));
        }
        wholeValues = values.build().toArray();
    }

    @Override
    public boolean test(Entry entry) {
        return (dbUser == null || Arrays.equals(dbUser, entry.dbUser()))
                && (context == null || hasContext(entry, context))
                && (text == null || searched.fill(shown(entry)).contains(text))
                && (where == null || where.matches(entry));
    }

    /** Whether a row of a table, as it was at some moment, meets {@code where} and {@code search}. */
    public boolean matches(Shape shape, byte[] row, Collection<String> erased) {
        return (text == null || searched.fill(shown(shape, row)).contains(text))
                && (where == null || where.of(shape).matches(RowCondition.without(erased, row)));
    }

    /** What a search answers of an entry that it found. */
    public Entry shown(Entry entry) {
        return excluded.without(entry);
    }

    public byte[] shown(Shape shape, byte[] row) {
        return excluded.without(shape, row);
    }

    @Override
    public boolean readsWholeValues() {
        return (where != null && where.asksForValues()) || wholeValues.length > 0;
    }

    @Override
    public boolean readsTextRuns() {
        return textRuns.length > 0;
    }

    @Override
    public List<Integer> readsSketches(int tableId) {
        return where == null ? List.of() : where.columnIds(tableId);
    }

    @Override
    public BitSet candidates(Summary summary) {
        summaryBytes += summary.size();
        if (summaryBytes > SUMMARY_BYTES_PER_PAGE) {
            return BlockSummary.entriesOf(BlockSummary.allRows());
        }
        if (!Arrays.stream(textRuns).allMatch(run -> BloomFilter.Kind.TEXT_RUNS.mayHold(summary.textRuns(), run))
                || !Arrays.stream(wholeValues)
                        .allMatch(value -> BloomFilter.Kind.WHOLE_VALUES.mayHold(summary.wholeValues(), value))) {
            return new BitSet();
        }
        return BlockSummary.entriesOf(
                where == null
                        ? BlockSummary.allRows()
                        : where.of(summary.shape()).candidates(summary));
    }

    /** Whether summaries can rule anything out. A text of under five bytes is in nearly every block. */
    public boolean narrows() {
        return where != null || readsTextRuns() || readsWholeValues();
    }

    private boolean hasContext(Entry entry, JsonNode wanted) {
        byte[] stored = entry.context();
        if (stored != null && !Arrays.equals(stored, lastContext)) {
            lastContext = stored;
            lastContextMatched = Contexts.contains(Contexts.read(stored), wanted);
        }
        return stored != null && lastContextMatched;
    }

    private static String requireText(String typed) {
        String text = typed.strip();
        if (text.isEmpty() || text.length() > MAX_TEXT_CHARS) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "search has " + text.length() + " characters, not counting the spaces around them.",
                    "Give 1 to " + MAX_TEXT_CHARS + ".");
        }
        return text;
    }

    private static JsonNode parse(String parameter, String json, String example) {
        String problem = "It is empty.";
        try {
            JsonNode parsed = INPUT.readTree(json);
            if (!parsed.isMissingNode()) {
                return parsed;
            }
        } catch (JsonProcessingException malformed) {
            problem = malformed.getLocation() == null
                    ? "It is nested too deeply, or has too long a number."
                    : "It goes wrong near character " + malformed.getLocation().getColumnNr()
                            + ", or has a name twice.";
        } catch (NumberFormatException outOfRange) {
            problem = "It has a number that is out of range.";
        }
        throw new ApiException(
                ErrorCode.INVALID_REQUEST, parameter + " is not JSON. " + problem, "Write it like " + example + ".");
    }
}
