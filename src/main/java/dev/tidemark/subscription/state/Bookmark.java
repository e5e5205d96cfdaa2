package dev.tidemark.subscription.state;

import dev.tidemark.log.Mark;
import dev.tidemark.log.Varints;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Scope;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * How far a subscription has come. It is stored, and given to consumers, as a token.
 *
 * @param run changes with each rewind, so that an acknowledgement from before it is not taken
 * @param step rises with each page of a run
 * @param mark every entry up to here has been sent, and a snapshot gives the rows as they were here
 * @param acceptedLoss the purged history that an admin chose to go on without
 */
public record Bookmark(long run, long step, Mark mark, Mark acceptedLoss, SnapshotPlace snapshot) {
    public static Bookmark startingAt(Mark mark, SnapshotPlace snapshot) {
        return new Bookmark(ThreadLocalRandom.current().nextLong(), 0, mark, Mark.ORIGIN, snapshot);
    }

    public static Bookmark of(Token token) {
        if (token.purpose() != Token.Purpose.SUBSCRIPTION) {
            throw new ApiException(
                    ErrorCode.INVALID_TOKEN,
                    "This token does not mark a subscription's place.",
                    "Send the `next` of one of its pages.");
        }
        return token.readPayload(in ->
                new Bookmark(in.getLong(), Varints.read(in), token.mark(), Mark.read(in), SnapshotPlace.read(in)));
    }

    public Bookmark then(Mark reached, SnapshotPlace place) {
        return reached.equals(mark) && place.equals(snapshot)
                ? this
                : new Bookmark(run, step + 1, reached, acceptedLoss, place);
    }

    /** A new run from the same mark, in which every table is loaded again at the end of the log. */
    public Bookmark reloading() {
        return startingAt(mark, SnapshotPlace.RELOADING).accepting(acceptedLoss);
    }

    public Bookmark accepting(Mark horizon) {
        return new Bookmark(run, step, mark, horizon, snapshot);
    }

    /** The same place as /v1/changes takes it. */
    public Token position(Coverage coverage) {
        Token plain = coverage.token(mark);
        return acceptedLoss.isAfter(mark) ? plain.with(Token.Purpose.POSITION, acceptedLoss) : plain;
    }

    @Override
    public String toString() {
        byte[] place = snapshot.encode();
        var out = ByteBuffer.allocate(Long.BYTES + Varints.MAX_BYTES + Mark.MAX_BYTES + place.length)
                .putLong(run);
        Varints.write(step, out);
        acceptedLoss.write(out);
        out.put(place);
        return new Token(
                        Token.Purpose.SUBSCRIPTION, 0, Scope.DATABASE, mark, Arrays.copyOf(out.array(), out.position()))
                .toString();
    }
}
