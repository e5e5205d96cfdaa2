package dev.tidemark.log.shape;

import dev.tidemark.catalog.Shape;
import java.util.HashMap;
import java.util.Map;

/** The projections that one request has needed so far. Not for several threads. */
public final class Projections {
    private record ShapeIds(int from, int to) {}

    private final Map<ShapeIds, Projection> built = new HashMap<>();

    public Projection between(Shape from, Shape to) {
        return built.computeIfAbsent(new ShapeIds(from.id(), to.id()), ids -> Projection.of(from, to));
    }
}
