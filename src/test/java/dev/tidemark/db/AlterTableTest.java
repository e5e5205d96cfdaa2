package dev.tidemark.db;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.ddl.AlterTable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlterTableTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            alter table t alter id type uuid using id::uuid                                     | true
            begin; /* ; */ ALTER TABLE t ALTER COLUMN "id" SET DATA TYPE int8; commit;          | true
            alter table t alter id type bigint using cast(id as int8), alter n type int using 1 | true
            alter table t alter id type bigint using id::bigint + 1                             | false
            alter table a alter id type bigint; alter table b alter id type bigint using -id    | false
            alter table a alter id type bigint; do $$ begin perform renumber(); end $$          | false
            select 'alter table t alter id type bigint;'                                        | false
            alter table t alter "ID" type bigint                                                | false
            """)
    void tellsAScriptThatOnlyCastsAColumn(String script, boolean onlyCasts) {
        assertThat(AlterTable.onlyCasts(script, "id")).isEqualTo(onlyCasts);
    }
}
