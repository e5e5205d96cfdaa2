package dev.tidemark.delivery.page;

/**
 * Marks an answer that Jackson writes and that may hold large rows, so that it is sent as a page is. Its request must be
 * safe to repeat, because the answer can be refused after the work is done.
 */
public interface LargeAnswer {}
