package dev.tidemark.subscription.outlet;

import java.time.Duration;

/** A receiver did not take a page. The message is shown to admins, so it holds no row and no secret. */
public final class DeliveryFailure extends RuntimeException {
    private final boolean tooLarge;
    private final Duration retryAfter;

    public DeliveryFailure(String message, boolean tooLarge, Duration retryAfter) {
        super(message, null, false, false);
        this.tooLarge = tooLarge;
        this.retryAfter = retryAfter;
    }

    public DeliveryFailure(String message) {
        this(message, false, Duration.ZERO);
    }

    /** Whether a smaller page may get through. */
    public boolean tooLarge() {
        return tooLarge;
    }

    /** The pause that the receiver asked for. */
    public Duration retryAfter() {
        return retryAfter;
    }
}
