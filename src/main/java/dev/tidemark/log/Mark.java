package dev.tidemark.log;

import java.nio.ByteBuffer;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A position with its version's commit time. The time tells this history from one that a restore replaced. */
public record Mark(Position position, long committedMicros) {
    public static final Mark ORIGIN = new Mark(Position.ORIGIN, 0);

    /** The most that {@link #write} needs. */
    public static final int MAX_BYTES = 3 * Varints.MAX_BYTES;

    /** Zero stands for the end of a version, and one for the place before its first entry. */
    private static final int POSITION_OFFSET = 2;

    public static Mark endOf(long version, Instant committedAt) {
        return new Mark(Position.endOf(version), Times.micros(committedAt));
    }

    public static Mark of(Head head) {
        return endOf(head.version(), head.committedAt());
    }

    public static Mark read(ByteBuffer in) {
        long version = Varints.read(in);
        int position = Math.toIntExact(Varints.read(in));
        long micros = Varints.read(in);
        if (micros > Times.LATEST_MICROS) {
            throw new IllegalArgumentException("No commit has such a time.");
        }
        return new Mark(new Position(version, position == 0 ? Position.END : position - POSITION_OFFSET), micros);
    }

    public void write(ByteBuffer out) {
        Varints.write(version(), out);
        Varints.write(position.endsVersion() ? 0 : (long) position.position() + POSITION_OFFSET, out);
        Varints.write(committedMicros, out);
    }

    public long version() {
        return position.version();
    }

    public Instant committedAt() {
        return Times.instant(committedMicros);
    }

    /** As entries spell it. Null for the origin, which has no commit. */
    public @Nullable String committedAtText() {
        return version() == 0 ? null : Times.format(committedAt());
    }

    public Mark endOfVersion() {
        return new Mark(Position.endOf(version()), committedMicros);
    }

    /** The place before the entry that this mark follows. */
    public Mark previous() {
        return new Mark(position.previous(), committedMicros);
    }

    public boolean isAfter(Mark other) {
        return position.isAfter(other.position);
    }

    public Mark max(Mark other) {
        return other.isAfter(this) ? other : this;
    }

    public Mark min(Mark other) {
        return isAfter(other) ? other : this;
    }
}
