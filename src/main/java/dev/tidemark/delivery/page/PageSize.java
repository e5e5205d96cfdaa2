package dev.tidemark.delivery.page;

/** How large a page may get. The item that reaches {@code bytes} is the last, so that one of any size gets through. */
public record PageSize(int items, long bytes) {
    /** How many more items a page may take that has so many, of this size together. */
    public int room(int count, long size) {
        return size >= bytes ? 0 : items - count;
    }
}
