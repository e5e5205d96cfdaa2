package dev.tidemark.log;

/** A place in the log's order: just after the entry with this version and position. */
public record Position(long version, int position) implements Comparable<Position> {
    /** Past every entry of a version. */
    public static final int END = Integer.MAX_VALUE;

    public static final Position ORIGIN = endOf(0);

    public static Position endOf(long version) {
        return new Position(version, END);
    }

    /** The place before the entry that this one follows. */
    public Position previous() {
        return new Position(version, position - 1);
    }

    public boolean endsVersion() {
        return position == END;
    }

    /** The newest version that lies wholly at or before this place. */
    public long wholeVersion() {
        return version <= 0 ? 0 : endsVersion() ? version : version - 1;
    }

    public boolean isAfter(Position other) {
        return compareTo(other) > 0;
    }

    public boolean isBefore(Position other) {
        return compareTo(other) < 0;
    }

    public Position max(Position other) {
        return isAfter(other) ? this : other;
    }

    @Override
    public int compareTo(Position other) {
        return version == other.version
                ? Integer.compare(position, other.position)
                : Long.compare(version, other.version);
    }
}
