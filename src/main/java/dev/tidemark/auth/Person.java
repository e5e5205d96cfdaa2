package dev.tidemark.auth;

import java.time.Instant;

/**
 * Someone whom the provider vouches for.
 *
 * @param name what admin events call them
 * @param subject the provider's id for them, which never changes
 * @param vouchedUntil when their ID token expires
 */
public record Person(String name, String subject, Role role, Instant vouchedUntil) {}
