package dev.tidemark.sync.membership;

/** At which versions a caller sees a row with certain values, and with which of the table's lists of columns. */
public final class Sight {
    public static final int HIDDEN = -1;
    public static final Sight NEVER = new Sight();
    static final Sight ALWAYS = new Sight(NumberSet.ALL);

    /** By the number of the list. No two share a version. */
    private final NumberSet[] versions;

    Sight(NumberSet... versions) {
        this.versions = versions;
    }

    /** The number of the list of columns, or {@link #HIDDEN}. */
    public int columnsAt(long version) {
        for (int list = 0; list < versions.length; list++) {
            if (versions[list].contains(version)) {
                return list;
            }
        }
        return HIDDEN;
    }

    public boolean showsAt(long version) {
        return columnsAt(version) != HIDDEN;
    }

    /** Whether the row is seen at some version from {@code first} to {@code last}. */
    public boolean showsWithin(long first, long last) {
        return first <= last && (showsAt(first) || variesWithin(first, last));
    }

    /** Whether the row is seen, and with the same columns, at every version from {@code first} to {@code last}. */
    public boolean showsThroughout(long first, long last) {
        return showsAt(first) && !variesWithin(first, last);
    }

    /** Whether the row comes, goes or gets other columns after {@code first}, up to {@code last}. */
    public boolean variesWithin(long first, long last) {
        for (var ofList : versions) {
            if (ofList.variesWithin(first, last)) {
                return true;
            }
        }
        return false;
    }
}
