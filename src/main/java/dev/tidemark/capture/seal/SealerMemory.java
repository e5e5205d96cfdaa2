package dev.tidemark.capture.seal;

import dev.tidemark.capture.intake.LayoutStore;
import dev.tidemark.capture.intake.Source;
import dev.tidemark.capture.recovery.SetAside;
import dev.tidemark.capture.schema.DefinitionStore.Sighting;
import dev.tidemark.capture.schema.TableState;
import dev.tidemark.capture.schema.TableStates;
import dev.tidemark.log.write.Anchors;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** What one replica's rounds remember of one database server. All of it is dropped after a round fails. */
final class SealerMemory {
    /** How rows from one source are read while their table stays in one state. */
    record Reading(TableState state, RowCodec codec) {
        @SuppressWarnings("ReferenceEquality") // States are replaced, never changed, and this is asked for each row.
        boolean isFor(TableState current) {
            return state == current;
        }
    }

    private static final int MAX_READ_COLUMNS = 100_000;

    final String incarnation;
    final Anchors anchors;
    final TableStates states = new TableStates();
    final SetAside setAside = new SetAside();
    final LayoutStore layouts = new LayoutStore();
    final Map<Source, Reading> readings = new HashMap<>();

    /** How each table last looked when its definition was compared. */
    final Map<Integer, Sighting> sightings = new HashMap<>();

    private int readColumns;

    SealerMemory(String incarnation, Instant now) {
        this.incarnation = incarnation;
        anchors = new Anchors(now);
    }

    /** Reads again what another replica has changed. */
    void catchUpWith(Connection connection, long sealerGeneration) throws SQLException {
        if (states.generation() != sealerGeneration) {
            readings.clear();
            states.reload(connection, sealerGeneration);
            setAside.reload(connection);
        }
    }

    void remember(Source source, Reading reading) {
        if (readColumns >= MAX_READ_COLUMNS) {
            readings.clear();
            readColumns = 0;
        }
        readColumns += 1 + reading.codec().layout().fields().size();
        readings.put(source, reading);
    }
}
