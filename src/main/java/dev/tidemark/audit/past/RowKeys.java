package dev.tidemark.audit.past;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Table;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.value.JsonBuffer;
import dev.tidemark.value.JsonRow;
import jakarta.inject.Singleton;
import java.util.Set;

/** Reads a caller's key. */
@Singleton
public class RowKeys {
    public byte[] parse(Table table, String json) {
        var given = JsonRow.ofInput(json);
        var columns = table.shape().keyColumns();
        var names = columns.stream().map(Column::name).toList();
        if (!Set.copyOf(given.names()).equals(Set.copyOf(names))) {
            throw new ApiException(ErrorCode.INVALID_REQUEST, "The key does not fit " + table.name() + ".", "Give " + names + ".");
        }
        var out = new JsonBuffer();
        for (var column : columns) {
            out.append(out.size() == 0 ? '{' : ',').appendString(column.name()).append(':');
            out.append(table.shape().typeOf(column).canonicalJson(given.raw(given.indexOf(column.name()))).getBytes(UTF_8));
        }
        return out.append('}').toByteArray();
    }
}
