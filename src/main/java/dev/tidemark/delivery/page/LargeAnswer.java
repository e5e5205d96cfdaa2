package dev.tidemark.delivery.page;

/**
 * Marks an answer to a write that may hold large rows, so that it is sent as a page is, and as every answer to a GET is.
 * Its request must be safe to repeat, because the answer can be refused after the work is done.
 */
public interface LargeAnswer {}
