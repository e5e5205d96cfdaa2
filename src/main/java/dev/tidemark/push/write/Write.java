package dev.tidemark.push.write;

import dev.tidemark.push.message.PushedRow;
import dev.tidemark.push.step.Edit;
import dev.tidemark.push.step.WriteRule;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowWriter;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.value.json.JsonRow;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An edit's write. Its statement stays queued as long as possible, to share a round trip with what follows. */
final class Write {
    final Edit edit;
    final RuleCheck check;
    /** Null for an insert, and for a delete that found no row. */
    final @Nullable LiveRow before;
    /** Null if there is nothing to write. */
    final Pipeline.@Nullable Result<LiveRow> statement;
    /** Where the row is expected, and once the statement has answered, where it is. */
    byte @Nullable [] key;
    /** What the row must go on meeting, whatever triggers do to it. Null for a delete, and until an insert answers. */
    @Nullable
    Condition required;

    Write(
            RuleCheck check,
            @Nullable LiveRow before,
            byte @Nullable [] key,
            Pipeline.@Nullable Result<LiveRow> statement) {
        this.edit = check.edit();
        this.check = check;
        this.before = before;
        this.key = key;
        this.statement = statement;
    }

    boolean inserts() {
        return before == null && statement != null;
    }

    /** False for a delete of a row that is missing or hidden. */
    boolean hasRow() {
        return before != null || statement != null;
    }

    UUID rowId() {
        return edit.target().rowId(Objects.requireNonNull(key));
    }

    /** Queues a read of the row as it stands. Null if there is none to read, or its key is not known yet. */
    Pipeline.@Nullable Result<LiveRow> look() throws SQLException {
        var target = edit.target();
        return key == null || !hasRow()
                ? null
                : target.writer().read(RowWriter.members(key), target.needed(), RowFilter.ALL);
    }

    PushedRow answer(@Nullable JsonRow after, Membership.Lookup memberships) throws SQLException {
        var target = edit.target();
        WriteRule grant =
                after == null ? null : target.grantFor(after, memberships).orElse(null);
        if (after != null && grant != null) {
            return answer(grant.show(after), changed(grant.visible(), after));
        }
        // A trigger may have made the membership that shows a new row, as when it makes a project's creator a member.
        String row = after != null
                        && edit.op() == WriteOp.INSERT
                        && !target.membershipTests().isEmpty()
                ? target.visibleRow(RowWriter.members(Objects.requireNonNull(key)))
                        .orElse(null)
                : null;
        return answer(
                row,
                row == null
                        ? List.of()
                        : JsonRow.of(row.getBytes(StandardCharsets.UTF_8)).names());
    }

    private PushedRow answer(@Nullable String row, List<String> changed) {
        String text = new String(Objects.requireNonNull(key), StandardCharsets.UTF_8);
        return new PushedRow(edit.index(), edit.target().shape().name(), text, row, changed);
    }

    private List<String> changed(Set<String> visible, JsonRow after) {
        if (before == null) {
            return List.copyOf(visible);
        }
        var old = JsonRow.of(before.row());
        return IntStream.range(0, after.size())
                .filter(i -> !old.sameValue(i, after, i))
                .mapToObj(after::name)
                .filter(visible::contains)
                .toList();
    }
}
