package dev.tidemark.audit.chain;

/** A position in the log. */
public record Place(long version, int position) implements Comparable<Place> {
    /** Before anything, a forged negative version included. */
    static final Place START = new Place(Long.MIN_VALUE, Integer.MIN_VALUE);

    public static Place endOf(long version) {
        return new Place(version, Integer.MAX_VALUE);
    }

    /** The newest version that lies wholly at or before this place. */
    long wholeVersion() {
        return version <= 0 ? 0 : position == Integer.MAX_VALUE ? version : version - 1;
    }

    @Override
    public int compareTo(Place other) {
        return version == other.version
                ? Integer.compare(position, other.position)
                : Long.compare(version, other.version);
    }
}
