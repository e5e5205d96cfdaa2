package dev.tidemark.log;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What an entry records. */
public enum Op {
    INSERT('I'),
    UPDATE('U'),
    DELETE('D'),
    TRUNCATE('T'),
    DDL('S'),
    RESET('R'),
    /** Changes no row, so readers get it only if they ask. */
    ERASE('E');

    private static final Op[] ALL = values();

    private final byte code;

    Op(char code) {
        this.code = (byte) code;
    }

    public static Op ofCode(byte code) {
        for (Op op : ALL) {
            if (op.code == code) {
                return op;
            }
        }
        throw new IllegalArgumentException("No operation has the code " + code);
    }

    /** As stored in the log's {@code op} column. */
    public byte code() {
        return code;
    }

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean concernsWholeTable() {
        return this == TRUNCATE || this == DDL || this == RESET;
    }

    public boolean changesOneRow() {
        return this == INSERT || this == UPDATE || this == DELETE;
    }
}
