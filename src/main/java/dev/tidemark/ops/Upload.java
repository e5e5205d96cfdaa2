package dev.tidemark.ops;

import dev.tidemark.auth.Caller;
import dev.tidemark.delivery.page.EventLoop;
import dev.tidemark.delivery.page.TransferBudget;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.Arrays;

/** One request's body, from its first byte until its operation starts. Its state stays on the request's event loop. */
final class Upload {
    /** The key under which the routing context gets the body's stream. */
    static final String BODY = Upload.class.getName();

    private static final Duration WAIT_FOR_TURN = Duration.ofSeconds(30);
    private static final byte[] NOTHING = {};

    private final RoutingContext context;
    private final EventLoop loop;
    private final String caller;
    private final long maxBytes;
    private final TransferBudget.Transfer transfer;
    private final BodyTurns turns;
    private byte[] body = NOTHING;
    private int reserved;
    private int size;
    private boolean handedOver;

    Upload(RoutingContext context, long maxBytes, TransferBudget arriving, BodyTurns turns) {
        this.context = context;
        this.maxBytes = maxBytes;
        this.turns = turns;
        loop = EventLoop.of(context);
        caller = Caller.of(context).toString();
        transfer = arriving.open(caller, reason -> loop.execute(() -> refuse(reason)));
    }

    void start() {
        var request = context.request();
        context.addEndHandler(ended -> transfer.close());
        // Taking room only as the bytes come, many uploads would each get a part and none could finish.
        long declared = HttpDefaults.contentLength(request.headers(), 0);
        if (reserve(declared, declared) && request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
            request.headers().remove(HttpHeaders.EXPECT);
            context.response().writeContinue();
        }
        // The rest of a refused body is read and dropped, because many clients read no answer until they have sent all.
        request.pause().handler(this::append).endHandler(ended -> awaitTurn()).resume();
    }

    private void append(Buffer part) {
        long needed = (long) size + part.length();
        if (isSettled() || (needed > reserved && !reserve(needed, 2 * needed))) {
            return;
        }
        if (body.length < reserved) {
            body = Arrays.copyOf(body, reserved);
        }
        part.getBytes(body, size);
        size += part.length();
        transfer.moved(part.length());
    }

    /** Returns false if it has refused the request. */
    private boolean reserve(long needed, long wanted) {
        try {
            if (needed > maxBytes) {
                throw new ApiException(
                        ErrorCode.TOO_LARGE,
                        "The body is over the limit of " + maxBytes + " bytes.",
                        "Send it in smaller parts.");
            }
            reserved = Math.toIntExact(Math.min(wanted, maxBytes));
            transfer.reserve(reserved);
            return true;
        } catch (ApiException refusal) {
            refuse(refusal);
            return false;
        }
    }

    private void awaitTurn() {
        if (isSettled()) {
            return;
        }
        transfer.arrived();
        var turn = new BodyTurns.Turn(caller, size, () -> loop.execute(this::handOver));
        boolean begun = turns.enter(turn);
        context.addEndHandler(ended -> turns.leave(turn));
        if (begun) {
            handOver();
            return;
        }
        long timer = context.vertx()
                .setTimer(
                        WAIT_FOR_TURN.toMillis(),
                        id -> refuse(new ApiException(
                                ErrorCode.UNAVAILABLE,
                                "This replica is busy with other bodies.",
                                "Try again shortly.")));
        context.addEndHandler(ended -> context.vertx().cancelTimer(timer));
    }

    private void handOver() {
        if (!isSettled()) {
            handedOver = true;
            transfer.close();
            context.put(BODY, new ByteArrayInputStream(body, 0, size));
            body = NOTHING;
            context.next();
        }
    }

    private void refuse(ApiException reason) {
        body = NOTHING;
        if (!isSettled()) {
            reason.problem().send(context.response());
        }
    }

    private boolean isSettled() {
        return handedOver || context.response().ended() || context.response().closed();
    }
}
