package dev.tidemark.bench.measure;

import java.util.function.LongConsumer;

/** When each of a run of consecutive row ids reached a client. A missing, repeated or foreign id fails the run. */
public final class Arrivals {
    /** What precedes a row's id in Tidemark's pages. */
    public static final String KEY = "\"key\":{\"id\":\"";

    private final long firstId;
    private final long[] nanos;
    private int received;
    private int strays;
    private long latestNanos;

    public Arrivals(long firstId, int rows) {
        this.firstId = firstId;
        this.nanos = new long[rows];
    }

    /** Finds the number after each marker. Building a JSON tree would measure the client instead of the server. */
    public static void scan(String page, String marker, LongConsumer ids) {
        for (int at = page.indexOf(marker); at >= 0; at = page.indexOf(marker, at)) {
            at += marker.length();
            ids.accept(Long.parseLong(page, at, page.indexOf('"', at), 10));
        }
    }

    public void addPage(String page, String marker) {
        long now = System.nanoTime();
        scan(page, marker, id -> add(id, now));
    }

    public synchronized void add(long id, long now) {
        long index = id - firstId;
        if (index < 0 || index >= nanos.length || nanos[(int) index] != 0) {
            strays++;
        } else {
            nanos[(int) index] = now;
            latestNanos = now;
            received++;
        }
    }

    public synchronized void addStray() {
        strays++;
    }

    /** Waits for every row, and gives the time of the last. */
    public long await() throws Exception {
        Check.eventually("all " + nanos.length + " rows", this::isSettled);
        return requireAll();
    }

    /** Gives the time of the last row. */
    public synchronized long requireAll() {
        Check.count("repeated or foreign rows", 0, strays);
        Check.count("rows", nanos.length, received);
        return latestNanos;
    }

    public synchronized long nanosOf(int index) {
        return nanos[index];
    }

    private synchronized boolean isSettled() {
        return received == nanos.length || strays > 0;
    }
}
