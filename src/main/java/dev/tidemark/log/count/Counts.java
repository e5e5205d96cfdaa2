package dev.tidemark.log.count;

import dev.tidemark.log.Op;
import java.util.EnumMap;
import java.util.Map;

/** Entries by operation, while they are being added up. */
public final class Counts {
    private final Map<Op, Long> byOp = new EnumMap<>(Op.class);

    void add(String opCode, long entries) {
        byOp.merge(Op.ofCode((byte) opCode.charAt(0)), entries, Long::sum);
    }

    long of(Op op) {
        return byOp.getOrDefault(op, 0L);
    }

    public OpCounts perOp() {
        return new OpCounts(of(Op.INSERT), of(Op.UPDATE), of(Op.DELETE), of(Op.TRUNCATE), of(Op.DDL), of(Op.RESET));
    }

    public long total() {
        return byOp.values().stream().mapToLong(Long::longValue).sum();
    }
}
