package dev.tidemark.delivery.page;

import dev.tidemark.auth.Caller;
import dev.tidemark.problem.ApiException;
import io.netty.buffer.Unpooled;
import io.quarkus.scheduler.Scheduled;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * Writes pages to clients in pieces, each when the one before has left. Written whole, a page would be copied to direct
 * memory and stay there, and a slow client could not be told from one that has stopped reading.
 */
@Singleton
public class AnswerSender {
    private static final int PIECE_BYTES = (int) PageBudget.LEAST_BYTES;

    /** Twice the {@link PageBudget}, so that only pages which cannot get shorter, those of one large row, fill it. */
    private static final long UNSENT_BYTES = Runtime.getRuntime().maxMemory() / 5;

    private final PageBudget pages;
    private final TransferBudget unsent;

    AnswerSender(PageBudget pages, @ConfigProperty(name = "tidemark.limits.stall-seconds") int stallSeconds) {
        this.pages = pages;
        unsent = new TransferBudget("answers", UNSENT_BYTES, Duration.ofSeconds(stallSeconds), System::nanoTime);
    }

    /** Finds room for the bytes, or throws a 429 or 503. So call it before setting headers, and then send the result. */
    public Outgoing admit(RoutingContext request, ByteBuffer... bytes) {
        var outgoing = new Outgoing(request, wrap(bytes));
        if (!outgoing.isOnePiece()) {
            outgoing.transfer.reserve(outgoing.bytes.length());
        }
        return outgoing;
    }

    @Scheduled(every = "1s")
    void cutOffTimedOut() {
        unsent.cutOffTimedOut();
    }

    /** Without a copy. Vert.x 4 deprecates this with no replacement. */
    @SuppressWarnings("deprecation")
    private static Buffer wrap(ByteBuffer... bytes) {
        return Buffer.buffer(Unpooled.wrappedBuffer(bytes.length, bytes));
    }

    /** Bytes on their way to one client. */
    public final class Outgoing {
        private final RoutingContext request;
        private final Buffer bytes;
        private final EventLoop loop;
        private final TransferBudget.Transfer transfer;
        private final Promise<Void> sent = Promise.promise();

        private Outgoing(RoutingContext request, Buffer bytes) {
            this.request = request;
            this.bytes = bytes;
            loop = EventLoop.of(request);
            transfer = unsent.open(Caller.of(request).toString(), reason -> loop.execute(this::disconnect));
        }

        /** The result succeeds when all has left, and fails if the connection closes first. */
        public Future<Void> send(boolean endsAnswer) {
            sendFrom(0, endsAnswer);
            if (isOnePiece() && !sent.future().isComplete()) {
                // Nearly always the socket takes one piece at once, so it needs room only now.
                try {
                    transfer.reserve(bytes.length());
                } catch (ApiException noRoom) {
                    disconnect();
                }
            }
            pages.holdUntil(sent.future(), bytes.length());
            return sent.future().andThen(done -> transfer.close());
        }

        private boolean isOnePiece() {
            return bytes.length() <= PIECE_BYTES;
        }

        private void sendFrom(int from, boolean endsAnswer) {
            int to = Math.min(bytes.length(), from + PIECE_BYTES);
            boolean last = to == bytes.length();
            var piece = bytes.slice(from, to);
            var response = request.response();
            if (response.ended() || response.closed()) {
                sent.fail("The answer has ended.");
                return;
            }
            var written = last && endsAnswer ? response.end(piece) : response.write(piece);
            written.onFailure(sent::fail).onSuccess(done -> {
                transfer.moved(to - from);
                if (last) {
                    sent.complete();
                } else {
                    // A direct call would nest once for each piece that the socket takes at once.
                    loop.execute(() -> sendFrom(to, endsAnswer));
                }
            });
        }

        /** The connection's own close() first waits for the client to take what is queued. */
        private void disconnect() {
            var unused = ((ConnectionBase) request.request().connection())
                    .channelHandlerContext()
                    .close();
        }
    }
}
