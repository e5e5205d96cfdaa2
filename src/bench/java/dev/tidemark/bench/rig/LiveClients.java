package dev.tidemark.bench.rig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tidemark.bench.measure.Check;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Streams of server-sent events, each on a connection of its own, all read on one thread. */
public final class LiveClients implements AutoCloseable {
    private static final int CONNECTING_AT_ONCE = 32;
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .executor(Runnable::run)
            .build();

    private final Queue<Flow.Subscription> subscriptions = new ConcurrentLinkedQueue<>();
    private final Queue<String> endings = new ConcurrentLinkedQueue<>();
    private final Semaphore connecting = new Semaphore(CONNECTING_AT_ONCE);

    public void open(Http caller, String path, Consumer<String> pages) throws InterruptedException {
        acquire(1);
        var request = HttpRequest.newBuilder(caller.uri(path))
                .header("Authorization", caller.authorization())
                .header("Accept", "text/event-stream")
                .build();
        var unused = CLIENT.sendAsync(request, HttpResponse.BodyHandlers.fromSubscriber(new Reader(pages)))
                .whenComplete((response, failure) -> {
                    endings.add(String.valueOf(failure == null ? response : failure));
                    connecting.release();
                });
    }

    /** Waits until every stream has caught up, and fails if one has ended. */
    public void requireLive() throws InterruptedException {
        acquire(CONNECTING_AT_ONCE);
        connecting.release(CONNECTING_AT_ONCE);
    }

    @Override
    public void close() {
        subscriptions.forEach(Flow.Subscription::cancel);
    }

    private void acquire(int permits) throws InterruptedException {
        boolean acquired = connecting.tryAcquire(permits, 5, TimeUnit.MINUTES);
        Check.that(endings.isEmpty(), "A stream ended: " + endings.peek());
        Check.that(acquired, "A stream did not catch up.");
    }

    /** Splits lines itself: the JDK's line subscriber takes quadratic time on long ones. */
    private final class Reader implements Flow.Subscriber<List<ByteBuffer>> {
        private final StringBuilder unfinished = new StringBuilder();
        private final Consumer<String> pages;
        private boolean caughtUp;

        Reader(Consumer<String> pages) {
            this.pages = pages;
        }

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            subscriptions.add(subscription);
            subscription.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(List<ByteBuffer> buffers) {
            for (ByteBuffer buffer : buffers) {
                byte[] bytes = new byte[buffer.remaining()];
                buffer.get(bytes);
                String text = new String(bytes, ISO_8859_1);
                int start = 0;
                for (int end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
                    onLine(unfinished.append(text, start, end).toString());
                    unfinished.setLength(0);
                    start = end + 1;
                }
                unfinished.append(text.substring(start));
            }
        }

        private void onLine(String line) {
            if (line.startsWith("data:")) {
                pages.accept(line);
                if (!caughtUp && Http.valueOf(line, "hasMore").equals("false")) {
                    caughtUp = true;
                    connecting.release();
                }
            }
        }

        @Override
        public void onError(Throwable failure) {
            // The response's future reports it.
        }

        @Override
        public void onComplete() {
            // The response's future reports it.
        }
    }
}
