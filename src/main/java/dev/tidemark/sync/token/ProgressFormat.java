package dev.tidemark.sync.token;

import dev.tidemark.log.Position;
import dev.tidemark.log.Varints;
import dev.tidemark.log.token.PackedJson;
import dev.tidemark.rules.condition.Params;
import dev.tidemark.sync.membership.NumberSet;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;

/** The bytes of a {@link Progress}. Devices keep tokens for months, so the layout may grow and must never change. */
final class ProgressFormat {
    private static final int SWEPT = 1;
    private static final int CAUGHT_UP = 2;
    private static final int MIXED = 4;
    private static final int COLLAPSES_PASS = 8;
    private static final int TARGETS_SHIFT = 4;
    private static final int TARGETS_MASK = 3;
    private static final int HAS_PARAMS = 64;
    private static final int MOVES = 128;
    private static final int ALTERS = 256;

    private static final int FIXED_NUMBERS = 20;

    private ProgressFormat() {}

    /** Versions are written as distances back from {@link Progress#seen}, which the token's envelope holds. */
    static byte[] write(Progress progress) {
        var tables = progress.tables;
        var pass = progress.pass;
        var position = progress.position();
        var cursor = progress.cursor();
        var sets = new ArrayList<>(List.of(tables.ids, tables.toClear, tables.toLoad, cursor.tableIds()));
        if (!tables.toAlter.isEmpty()) {
            sets.add(tables.toAlter);
        }
        int numbers = FIXED_NUMBERS
                + 2 * tables.fingerprints.size()
                + sets.stream().mapToInt(NumberSet::edgeCount).sum();
        byte[] lastKey = cursor.lastKey() == null ? new byte[0] : PackedJson.pack(cursor.lastKey());
        byte[] params = pack(pass.params(), !pass.params().equals(Params.NONE));
        byte[] former = pack(pass.former(), pass.moves());
        var out = ByteBuffer.allocate(numbers * Varints.MAX_BYTES + params.length + former.length + lastKey.length);
        for (long version :
                new long[] {position.version(), pass.target(), pass.base(), progress.arriveAt, tables.loadAt}) {
            Varints.write(progress.seen - Math.max(version, pass.base()), out);
        }
        Varints.write(position.endsVersion() ? 0 : position.position() + 1L, out);
        Varints.write(
                progress.targetsLeft << TARGETS_SHIFT
                        | (pass.start() == Pass.Start.MIXED ? MIXED : 0)
                        | (params.length > 0 ? HAS_PARAMS : 0)
                        | (former.length > 0 ? MOVES : 0)
                        | (tables.toAlter.isEmpty() ? 0 : ALTERS)
                        | flagsOf(progress.phase),
                out);
        sets.forEach(set -> set.write(out));
        Varints.write(tables.fingerprints.size(), out);
        new TreeMap<>(tables.fingerprints).forEach((tableId, fingerprint) -> {
            Varints.write(tableId, out);
            out.putLong(fingerprint);
        });
        for (byte[] packed : List.of(params, former)) {
            if (packed.length > 0) {
                Varints.write(packed.length, out);
                out.put(packed);
            }
        }
        out.put(lastKey);
        return Arrays.copyOf(out.array(), out.position());
    }

    static Progress read(long seen, byte[] bytes) {
        var in = ByteBuffer.wrap(bytes);
        var progress = new Progress(seen, Params.NONE);
        var tables = progress.tables;
        long version = seen - Varints.read(in);
        long target = seen - Varints.read(in);
        long base = seen - Varints.read(in);
        progress.arriveAt = seen - Varints.read(in);
        tables.loadAt = seen - Varints.read(in);
        int place = (int) Varints.read(in);
        int flags = (int) Varints.read(in);
        progress.targetsLeft = (flags >> TARGETS_SHIFT) & TARGETS_MASK;

        tables.ids = NumberSet.read(in);
        tables.toClear = NumberSet.read(in);
        tables.toLoad = NumberSet.read(in);
        var scanned = NumberSet.read(in);
        tables.toAlter = (flags & ALTERS) != 0 ? NumberSet.read(in) : NumberSet.NONE;
        tables.fingerprints = new TreeMap<>();
        for (long left = Varints.read(in); left > 0; left--) {
            tables.fingerprints.put((int) Varints.read(in), in.getLong());
        }
        var params = (flags & HAS_PARAMS) != 0 ? readParams(in) : Params.NONE;
        var former = (flags & MOVES) != 0 ? readParams(in) : params;
        progress.pass =
                new Pass(base, target, (flags & MIXED) != 0 ? Pass.Start.MIXED : Pass.Start.EXACT, former, params);
        byte[] lastKey =
                in.hasRemaining() ? PackedJson.unpack(Arrays.copyOfRange(bytes, in.position(), bytes.length)) : null;
        progress.phase = phaseOf(
                flags, new Position(version, place == 0 ? Position.END : place - 1), new ScanCursor(scanned, lastKey));
        return progress;
    }

    private static byte[] pack(Params params, boolean isStored) {
        return isStored ? PackedJson.pack(params.json().getBytes(StandardCharsets.UTF_8)) : new byte[0];
    }

    private static Params readParams(ByteBuffer in) {
        byte[] packed = new byte[(int) Varints.read(in)];
        in.get(packed);
        return Params.parse(new String(PackedJson.unpack(packed), StandardCharsets.UTF_8));
    }

    private static int flagsOf(Phase phase) {
        if (phase instanceof Phase.Replaying replaying) {
            return replaying.collapse() == Phase.Collapse.PASS ? COLLAPSES_PASS : 0;
        }
        if (phase instanceof Phase.Sweeping || phase instanceof Phase.Rechecking) {
            return SWEPT;
        }
        return phase instanceof Phase.CaughtUp ? CAUGHT_UP : 0;
    }

    private static Phase phaseOf(int flags, Position position, ScanCursor cursor) {
        boolean scans = !cursor.tableIds().isEmpty();
        if ((flags & CAUGHT_UP) != 0) {
            return new Phase.CaughtUp();
        }
        if ((flags & SWEPT) != 0) {
            return scans ? new Phase.Sweeping(cursor) : new Phase.Rechecking(position);
        }
        return scans
                ? new Phase.Loading(cursor)
                : new Phase.Replaying(
                        position, (flags & COLLAPSES_PASS) != 0 ? Phase.Collapse.PASS : Phase.Collapse.PAGE);
    }
}
