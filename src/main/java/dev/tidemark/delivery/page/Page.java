package dev.tidemark.delivery.page;

/**
 * A page that is ready to send.
 *
 * @param json one line
 * @param next the token that resumes after it
 * @param empty whether it tells a waiting client nothing
 */
@SuppressWarnings("ArrayRecordComponent")
public record Page(byte[] json, String next, boolean hasMore, boolean empty) {}
