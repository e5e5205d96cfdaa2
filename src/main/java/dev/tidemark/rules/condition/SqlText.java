package dev.tidemark.rules.condition;

import java.util.List;

/** A piece of SQL and the values of its {@code ?} marks, in order. */
public record SqlText(String text, List<Object> params) {}
