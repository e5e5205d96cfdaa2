package dev.tidemark.push.step;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.db.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The shapes that a table has had, for a device that has not seen the latest. Read when first asked. */
final class TablePast {
    private final Connection connection;
    private final Shapes shapes;
    private final int tableId;
    private @Nullable List<Shape> newestFirst;

    TablePast(Connection connection, Shapes shapes, int tableId) {
        this.connection = connection;
        this.shapes = shapes;
        this.tableId = tableId;
    }

    boolean hadName(TableName name) throws SQLException {
        return shapes().stream().anyMatch(shape -> shape.name().equals(name));
    }

    /** The ids of the columns that have had this name, the latest first. */
    List<Integer> columnsNamed(String name) throws SQLException {
        return shapes().stream()
                .flatMap(shape -> shape.column(name).stream())
                .map(Column::id)
                .distinct()
                .toList();
    }

    /** Whether rows ever had all those columns, and not yet this one. */
    boolean cameAfter(int columnId, Collection<Integer> others) throws SQLException {
        return shapes().stream()
                .anyMatch(shape -> !has(shape, columnId) && others.stream().allMatch(other -> has(shape, other)));
    }

    Optional<Shape> shape(int shapeId) throws SQLException {
        return shapes().stream().filter(shape -> shape.id() == shapeId).findFirst();
    }

    private static boolean has(Shape shape, int columnId) {
        return shape.columnById(columnId).filter(Column::captured).isPresent();
    }

    private List<Shape> shapes() throws SQLException {
        if (newestFirst == null) {
            var read = new ArrayList<Shape>();
            shapes.history(connection, tableId).forEach(since -> read.add(0, since.shape()));
            newestFirst = read;
        }
        return newestFirst;
    }
}
