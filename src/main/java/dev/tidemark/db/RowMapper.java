package dev.tidemark.db;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reads the row that a result set stands on. */
@FunctionalInterface
public interface RowMapper<T extends @Nullable Object> {
    T map(ResultSet row) throws SQLException;
}
