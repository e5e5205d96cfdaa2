package dev.tidemark.log.key;

import dev.tidemark.db.Sha256;
import dev.tidemark.value.json.JsonRow;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.UUID;

/**
 * Names a row in the log's index: 32 bits of table id, then 96 bits for its key's values. It ignores column names and
 * quotes, so a row's history carries on through a renamed key column or a move from int to bigint.
 */
public final class RowId {
    private static final int MAX_EXACT_DIGITS = 18;
    private static final long NOT_AN_INTEGER = -1;
    private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(Sha256::create);

    private RowId() {}

    /** The key must be an object as the log holds it: canonical values, in key order. */
    public static UUID of(int tableId, byte[] key) {
        var members = JsonRow.of(key);
        long table = (long) tableId << 32;
        // Neighbouring integers get neighbouring ids, which keeps bulk changes on few index pages.
        long integer = members.size() == 1 ? integer(key, members.valueFrom(0), members.valueTo(0)) : NOT_AN_INTEGER;
        if (integer != NOT_AN_INTEGER) {
            return new UUID(table, integer);
        }
        var digest = SHA_256.get();
        for (int i = 0; i < members.size(); i++) {
            int quote = key[members.valueFrom(i)] == '"' ? 1 : 0;
            digest.update(key, members.valueFrom(i) + quote, members.valueTo(i) - members.valueFrom(i) - 2 * quote);
            digest.update((byte) 0);
        }
        var hash = ByteBuffer.wrap(digest.digest());
        return new UUID(table | Integer.toUnsignedLong(hash.getInt() | Integer.MIN_VALUE), hash.getLong());
    }

    public static int tableOf(UUID rowId) {
        return (int) (rowId.getMostSignificantBits() >>> 32);
    }

    private static long integer(byte[] json, int valueFrom, int valueTo) {
        int quote = json[valueFrom] == '"' ? 1 : 0;
        int from = valueFrom + quote;
        int to = valueTo - quote;
        if (from == to || to - from > MAX_EXACT_DIGITS || (json[from] == '0' && to - from > 1)) {
            return NOT_AN_INTEGER;
        }
        long value = 0;
        for (int i = from; i < to; i++) {
            if (json[i] < '0' || json[i] > '9') {
                return NOT_AN_INTEGER;
            }
            value = value * 10 + (json[i] - '0');
        }
        return value;
    }
}
