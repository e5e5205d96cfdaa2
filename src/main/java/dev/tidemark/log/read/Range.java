package dev.tidemark.log.read;

import dev.tidemark.log.Mark;

/**
 * A checked stretch of the log: the entries after one mark, up to and including another.
 *
 * @param fromHorizon whether the caller gave no start, so that the answer must say where it is complete from
 */
public record Range(Mark after, Mark until, boolean fromHorizon) {}
