package dev.tidemark.log.store;

import dev.tidemark.value.json.JsonBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * Rows on their way into a table by binary COPY. It sends as it fills, so that PostgreSQL inserts while we encode, and
 * must be finished before the connection runs anything else.
 */
public final class CopyStream implements AutoCloseable {
    private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);
    private static final int SEND_BYTES = 32 * 1024;
    private static final int NULL = -1;

    private final Connection connection;
    private final String statement;
    private final JsonBuffer out = new JsonBuffer();
    private @Nullable CopyIn copy;

    public CopyStream(Connection connection, String table) {
        this.connection = connection;
        statement = "copy " + table + " from stdin (format binary)";
    }

    /** Where the caller appends the fields of the row that it has begun. */
    public JsonBuffer out() {
        return out;
    }

    public CopyStream beginRow(int fields) {
        out.appendInt16(fields);
        return this;
    }

    public CopyStream int4(int value) {
        out.appendInt32(Integer.BYTES).appendInt32(value);
        return this;
    }

    public CopyStream int8(long value) {
        out.appendInt32(Long.BYTES).appendInt64(value);
        return this;
    }

    public CopyStream uuid(@Nullable UUID value) {
        if (value == null) {
            return nothing();
        }
        out.appendInt32(2 * Long.BYTES)
                .appendInt64(value.getMostSignificantBits())
                .appendInt64(value.getLeastSignificantBits());
        return this;
    }

    public CopyStream nothing() {
        out.appendInt32(NULL);
        return this;
    }

    public CopyStream bytes(byte @Nullable [] value) {
        if (value == null) {
            return nothing();
        }
        out.appendInt32(value.length).append(value);
        return this;
    }

    public CopyStream bytes(byte[] value, int from, int to) throws SQLException {
        out.appendInt32(to - from);
        if (to - from < SEND_BYTES) {
            out.append(value, from, to);
        } else {
            // A large value is not worth a second copy in the heap.
            send().writeToCopy(value, from, to - from);
        }
        return this;
    }

    public void endRow() throws SQLException {
        if (out.size() >= SEND_BYTES) {
            send();
        }
    }

    public void finish() throws SQLException {
        if (copy != null || out.size() > 0) {
            out.appendInt16(NULL);
            send().endCopy();
            copy = null;
        }
    }

    /** Abandons an unfinished COPY, which would otherwise block the rollback. */
    @Override
    public void close() throws SQLException {
        if (copy != null && copy.isActive()) {
            copy.cancelCopy();
        }
    }

    private CopyIn send() throws SQLException {
        if (copy == null) {
            copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(statement);
            copy.writeToCopy(HEADER, 0, HEADER.length);
        }
        copy.writeToCopy(out.array(), 0, out.size());
        out.clear();
        return copy;
    }
}
