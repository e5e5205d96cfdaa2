package dev.tidemark.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.problem.ApiException;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.TestCluster;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A table name means to Tidemark what it means to PostgreSQL. */
class TableNameFuzzTest {
    private static final String INVALID_PARAMETER_VALUE = "22023";
    private static final List<String> PIECES =
            List.of("a", "B", "_", "1", "$", "É", "😀", "user", "\"", "\"", "\"x y\"", ".", ".", " ", "\t", ";", "'");

    @AutoClose
    private static final Connection connection =
            TestCluster.shared().createDatabase().connect();

    @Test
    void readsNamesAsParseIdentDoes() {
        Fuzz.run(2_000, random -> {
            String text = Fuzz.text(random, PIECES, 7);
            List<String> parts = parseIdent(text);
            if (parts.isEmpty() || parts.size() > 2) {
                assertThatThrownBy(() -> TableName.parse(text), text).isInstanceOf(ApiException.class);
            } else {
                var expected = new TableName(parts.size() == 1 ? "public" : parts.get(0), parts.get(parts.size() - 1));
                assertThat(TableName.parse(text)).as(text).isEqualTo(expected);
            }
        });
    }

    @Test
    void printsNamesThatReadBackTheSame() {
        Fuzz.run(500, random -> {
            var name = new TableName(
                    Fuzz.pick(random, PIECES) + Fuzz.text(random, PIECES, 4),
                    Fuzz.pick(random, PIECES) + Fuzz.text(random, PIECES, 4));
            for (String printed : List.of(name.toString(), name.sql())) {
                assertThat(TableName.parse(printed)).isEqualTo(name);
                assertThat(parseIdent(printed)).containsExactly(name.schema(), name.name());
            }
        });
    }

    /** No parts if PostgreSQL refuses the text. */
    private static List<String> parseIdent(String text) throws SQLException {
        try (var statement = connection.prepareStatement("select parse_ident(?)")) {
            statement.setString(1, text);
            try (var rows = statement.executeQuery()) {
                rows.next();
                return List.of((String[]) rows.getArray(1).getArray());
            }
        } catch (SQLException e) {
            if (INVALID_PARAMETER_VALUE.equals(e.getSQLState())) {
                return List.of();
            }
            throw e;
        }
    }
}
