package dev.tidemark.capture;

import dev.tidemark.log.Head;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;

@Singleton
class Rounds {
    Head catchUp(Connection connection, Instant settleUntil) throws SQLException {
        throw new SQLException("Sealing is not built yet.");
    }
}
