package dev.tidemark.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.problem.ApiException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableNameTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            orders               | public.orders
            ' Shop . ORDERS '    | shop.orders
            "Sales Dept"."user"  | "Sales Dept"."user"
            user                 | public."user"
            "a.b"                | public."a.b"
            "say ""hi"" now"     | public."say ""hi"" now"
            Ärger                | public."Ärger"
            """)
    void readsANameAsSqlDoes(String text, String shown) {
        assertThat(TableName.parse(text)).hasToString(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a.", ".a", "a.b.c", "a b", "\"\"", "\"open", "t; drop table t", "1st", "\"a\0\""})
    void refusesWhatSqlWouldNotRead(String text) {
        assertThatThrownBy(() -> TableName.parse(text)).isInstanceOf(ApiException.class);
    }

    @Property(tries = 300, seed = "1")
    void readsBackWhatItWrites(@ForAll @StringLength(min = 1, max = 20) String text) {
        var name = text.replace('\0', '"');
        var table = new TableName(name, name);

        assertThat(TableName.parse(table.toString())).isEqualTo(table);
        assertThat(TableName.parse(table.sql())).isEqualTo(table);
    }
}
