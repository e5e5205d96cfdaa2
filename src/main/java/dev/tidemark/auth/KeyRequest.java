package dev.tidemark.auth;

import static dev.tidemark.problem.ApiException.invalid;

import dev.tidemark.db.Identifier;
import dev.tidemark.db.TableName;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "A key to create. Give an auditor `tables` or `schemas` to restrict it to those.")
public record KeyRequest(
        @Schema(description = "Who or what uses the key", maxLength = 100) @Nullable
        String name,

        @Schema(
                required = true,
                implementation = String.class,
                enumeration = {"admin", "auditor"})
        Role role,

        @Schema(description = "The key stays with these tables when they are renamed") @Nullable
        List<String> tables,

        @Nullable List<String> schemas,

        @Schema(description = "The time at which it stops working. Default: never.", examples = "2099-01-01T00:00:00Z")
        @Nullable
        String expiresAt) {

    public KeyRequest {
        if (role != Role.ADMIN && role != Role.AUDITOR) {
            throw invalid("A key needs the role admin or auditor.", "End users send JWTs instead.");
        }
        if (name != null && !name.strip().matches("\\P{Cc}{1,100}")) {
            throw invalid("The name is empty, too long or holds a control character.", "Use 1 to 100 characters.");
        }
        if (tables != null || schemas != null) {
            if (role == Role.ADMIN) {
                throw invalid("An admin key cannot be restricted.", "Use the role auditor with tables or schemas.");
            }
            if (entries(tables).findAny().isEmpty()
                    && entries(schemas).findAny().isEmpty()) {
                throw invalid(
                        "The key lists nothing to read.", "List something, or leave both lists out to grant all.");
            }
        }
    }

    List<String> tableNames() {
        return entries(tables)
                .map(TableName::parse)
                .map(TableName::toString)
                .distinct()
                .toList();
    }

    List<String> schemaNames() {
        return entries(schemas)
                .map(Identifier::parse)
                .map(Identifier::display)
                .distinct()
                .toList();
    }

    private static Stream<String> entries(@Nullable List<String> names) {
        return Stream.ofNullable(names).flatMap(List::stream).filter(Objects::nonNull);
    }
}
