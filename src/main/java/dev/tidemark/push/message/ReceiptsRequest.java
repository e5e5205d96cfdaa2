package dev.tidemark.push.message;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description = "Transactions of one device to look up",
        requiredProperties = {"clientId", "ids"})
public record ReceiptsRequest(String clientId, List<String> ids) {
    private static final int MAX_IDS = 10_000;

    public ReceiptsRequest {
        PushRequest.requireId("'clientId'", clientId);
        PushRequest.requireList("'ids'", ids);
        PushRequest.requireAtMost(MAX_IDS, "ids", ids.size());
        ids.forEach(id -> PushRequest.requireId("An id in 'ids'", id));
    }
}
