package dev.tidemark.push.message;

import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(
        description = "Mutations that apply in order, all or none",
        requiredProperties = {"id", "mutations"})
public record PushTransaction(
        @Schema(description = "Never used for other work by this user and client, such as a UUID")
        String id,

        @Schema(description = "Ids of this client's earlier transactions, without which this one is skipped") @Nullable
        List<String> dependsOn,

        List<Mutation> mutations) {

    public PushTransaction {
        PushRequest.requireId("A transaction's 'id'", id);
        PushRequest.requireList("A transaction's 'mutations'", mutations);
        if (dependsOn != null) {
            dependsOn.forEach(earlier -> PushRequest.requireId("An id in 'dependsOn'", earlier));
        }
    }

    public List<String> dependencies() {
        return Objects.requireNonNullElse(dependsOn, List.of());
    }
}
