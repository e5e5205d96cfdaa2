package dev.tidemark.push.step;

import dev.tidemark.catalog.Column;
import dev.tidemark.db.Identifier;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Finds the columns that a device means, by the names that it is given now or by any that they have had. */
final class DeviceNames {
    private final Target target;
    private final Map<String, Column> present = new LinkedHashMap<>();

    DeviceNames(Target target) {
        this.target = target;
        target.visible().forEach((name, column) -> present.put(target.deviceName(name), column));
    }

    /** The same members under the table's own names. */
    Map<String, String> translate(Map<String, String> members) throws SQLException {
        return translate(members, false);
    }

    /** As {@link #translate(Map)}, without what the device saw in columns that are gone. */
    Map<String, String> translateSeen(Map<String, String> members) throws SQLException {
        var seen = new LinkedHashMap<>(members);
        for (String name : members.keySet()) {
            // A device that saw both a column and the one that has since taken its name means the dropped one by that
            // name.
            var heir = present.containsKey(name) ? null : find(name).orElse(null);
            if (heir != null && isGone(target.deviceName(heir.name()))) {
                seen.remove(target.deviceName(heir.name()));
            }
        }
        return translate(seen, true);
    }

    private Map<String, String> translate(Map<String, String> members, boolean ignoreGone) throws SQLException {
        if (members.isEmpty()) {
            return members;
        }
        var translated = new LinkedHashMap<String, String>();
        for (var member : members.entrySet()) {
            var column = find(member.getKey());
            if (column.isEmpty() && !(ignoreGone && isGone(member.getKey()))) {
                throw unknown(member.getKey());
            }
            if (column.isPresent() && translated.put(column.get().name(), member.getValue()) != null) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        target.describe(column.get().name()) + " is given under two of its names.",
                        "Give it once.");
            }
        }
        return translated;
    }

    private Optional<Column> find(String name) throws SQLException {
        var column = present.get(name);
        return column != null
                ? Optional.of(column)
                : target.past().columnsNamed(name).stream()
                        .flatMap(id -> present.values().stream().filter(each -> each.id() == id))
                        .findFirst();
    }

    /** Whether a column of that name has been dropped. */
    private boolean isGone(String name) throws SQLException {
        var ids = new ArrayList<>(target.past().columnsNamed(name));
        for (WriteRule grant : target.grants()) {
            var given = grant.rule().rule().deviceNames();
            if (given != null) {
                given.keySet().stream().filter(id -> name.equals(given.get(id))).forEach(ids::add);
            }
        }
        return ids.stream().anyMatch(id -> target.shape().columnById(id).isEmpty());
    }

    /** A hidden column gets the same answer as one that does not exist. */
    private ApiException unknown(String name) {
        return new ApiException(
                ErrorCode.INVALID_REQUEST,
                "The collection has no column " + target.shape().name() + "." + Identifier.display(name) + ".",
                "Use: " + String.join(", ", present.keySet()) + ".");
    }
}
