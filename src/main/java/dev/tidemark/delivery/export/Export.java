package dev.tidemark.delivery.export;

import dev.tidemark.auth.Caller;
import dev.tidemark.auth.Credentials;
import dev.tidemark.delivery.page.AnswerSender;
import dev.tidemark.delivery.page.EventLoop;
import dev.tidemark.delivery.page.Items;
import dev.tidemark.delivery.page.PageBudget;
import dev.tidemark.problem.Problems;
import dev.tidemark.value.json.JsonBuffer;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Streams a whole list. Each part is read in a snapshot of its own, so a slow client holds no connection or thread. */
public final class Export {
    /** A list that is read part by part, on worker threads, one call at a time. */
    public interface Source {
        /** The finished part after the one before. The first call must fix the list's end. */
        Items next(long maxBytes);

        /** Asked after the first part. */
        List<CsvColumn> columns();
    }

    /** A good limit for each part. */
    public static final int PART_ITEMS = 5000;

    /** HTTP/2's code for a stream that the server gave up on. */
    private static final int INTERNAL_ERROR = 2;

    private record Part(
            ByteBuffer[] bytes,
            boolean hasMore,
            @Nullable String completeFrom,
            @Nullable String gaps) {}

    public final CompletableFuture<byte @Nullable []> ended = new CompletableFuture<>();

    private final RoutingContext request;
    private final HttpServerResponse response;
    private final EventLoop loop;
    private final Caller caller;
    private final Credentials credentials;
    private final PageBudget budget;
    private final AnswerSender sender;
    private final ExportFormat format;
    private final String name;
    private final Source source;
    private final ExportGaps gaps = new ExportGaps();

    public Export(
            RoutingContext request,
            Credentials credentials,
            PageBudget budget,
            AnswerSender sender,
            ExportFormat format,
            String name,
            Source source) {
        this.request = request;
        this.budget = budget;
        this.sender = sender;
        this.credentials = credentials;
        this.format = format;
        this.name = name;
        this.source = source;
        response = request.response();
        loop = EventLoop.of(request);
        caller = Caller.of(request);
        request.addEndHandler(closed -> ended.complete(null));
    }

    public void sendNextPart() {
        boolean first = !response.headWritten();
        var unused = loop.blocking(() -> budget.read(maxBytes -> read(first, maxBytes)))
                .thenAccept(this::send)
                .exceptionally(failure -> {
                    fail(failure.getCause() == null ? failure : failure.getCause());
                    return null;
                });
    }

    private Part read(boolean first, long maxBytes) {
        if (!credentials.stillValid(caller)) {
            throw Credentials.lapsed();
        }
        Items items = source.next(maxBytes);
        List<CsvColumn> columns = source.columns();
        // Making CSV costs nearly as much as reading, and the client waits for both.
        JsonBuffer[] halves = IntStream.of(0, 1)
                .parallel()
                .mapToObj(half -> lines(items, half, columns, first && half == 0))
                .toArray(JsonBuffer[]::new);
        gaps.add(items.gaps());
        String gapHeader = first ? gaps.header() : null;
        if (!items.hasMore()) {
            gaps.lastLines().forEach(gap -> format.gap(gap, columns, halves[1]));
        }
        return new Part(wrap(halves), items.hasMore(), items.completeFrom(), gapHeader);
    }

    private JsonBuffer lines(Items items, int half, List<CsvColumn> columns, boolean startsFile) {
        int from = half * items.count() / 2;
        int to = (half + 1) * items.count() / 2;
        int size = from == to ? 0 : items.to(to - 1) - items.from(from);
        var out = new JsonBuffer(size + size / 8);
        if (startsFile) {
            format.start(columns, out);
        }
        var lines = format.lines(columns);
        for (int i = from; i < to; i++) {
            lines.write(items.bytes(), items.from(i), items.to(i), out);
        }
        return out;
    }

    private static ByteBuffer[] wrap(JsonBuffer[] pieces) {
        return Arrays.stream(pieces)
                .map(piece -> ByteBuffer.wrap(piece.array(), 0, piece.size()))
                .toArray(ByteBuffer[]::new);
    }

    private void send(Part part) {
        if (response.closed()) {
            ended.complete(null);
            return;
        }
        var outgoing = sender.admit(request, part.bytes());
        if (!response.headWritten()) {
            String file = name + "." + format.name().toLowerCase(Locale.ROOT);
            if (part.completeFrom() != null) {
                response.putHeader("Tidemark-Complete-From", part.completeFrom());
            }
            if (part.gaps() != null) {
                response.putHeader(ExportGaps.HEADER, part.gaps());
            }
            response.setChunked(true)
                    .putHeader(HttpHeaders.CONTENT_TYPE, format.contentType)
                    .putHeader(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"" + file + "\"")
                    // Quarkus sets this to identity on answers that it does not write itself, which turns gzip off.
                    .headers()
                    .remove(HttpHeaders.CONTENT_ENCODING);
        }
        var sent = outgoing.send(!part.hasMore());
        if (part.hasMore()) {
            sent.onSuccess(done -> sendNextPart());
        }
    }

    /** The status is already out. So the body says what happened, and the connection ends without a last chunk. */
    private void fail(Throwable failure) {
        if (!response.headWritten()) {
            ended.completeExceptionally(failure);
            return;
        }
        var line = new JsonBuffer();
        format.broken(Problems.from(failure), line);
        response.write(Buffer.buffer(line.toByteArray())).onComplete(sent -> response.reset(INTERNAL_ERROR));
    }
}
