package dev.tidemark.log.archive.file;

import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** The columns of a file. JSON is declared as a string, which is all that Spark and Trino read it as. */
final class FileSchema {
    static final MessageType TYPE = MessageTypeParser.parseMessageType("""
            message change {
              required int64 version;
              required int32 position;
              required int64 committed_at (TIMESTAMP(MICROS,true));
              required int32 table_id;
              required int32 shape_id;
              required binary op (STRING);
              optional binary row_id;
              optional binary key (STRING);
              optional binary previous_key (STRING);
              optional binary changed (STRING);
              optional binary before (STRING);
              optional binary after (STRING);
              optional binary detail (STRING);
              optional binary erased (STRING);
              optional binary actor (STRING);
              optional binary context (STRING);
              optional binary db_user (STRING);
              optional binary db_role (STRING);
            }""");

    private FileSchema() {}
}
