import com.fasterxml.jackson.core.JsonProcessingException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import tidemark.client.ApiClient;
import tidemark.client.ApiException;
import tidemark.client.api.ChangesApi;
import tidemark.client.api.ChangesApi.APIGetTokenRequest;
import tidemark.client.api.ChangesApi.APIListChangesRequest;
import tidemark.client.api.PushApi;
import tidemark.client.api.PushApi.APIPushRequest;
import tidemark.client.api.SyncApi;
import tidemark.client.api.SyncApi.APISyncRequest;
import tidemark.client.model.Mutation;
import tidemark.client.model.Problem;
import tidemark.client.model.PushRequest;
import tidemark.client.model.PushResult;
import tidemark.client.model.PushStatus;
import tidemark.client.model.PushTransaction;
import tidemark.client.model.SyncPage;
import tidemark.client.model.WriteOp;

/** Token, push, sync and changes through the generated Java client. */
public final class JavaLoop {
    private static final String TODOS = "public.todos";

    private final ApiClient user = client(System.getenv("USER_JWT"));
    private final ChangesApi changes = new ChangesApi(client(System.getenv("TIDEMARK_ADMIN_KEY")));
    private final Map<Map<String, Object>, Map<String, Object>> rows = new HashMap<>();
    private String since;

    public static void main(String[] args) throws Exception {
        var loop = new JavaLoop();
        loop.writesAndReadsBack();
        loop.readsProblems();
        System.out.println("The Java client ran token, push, sync and changes.");
    }

    private void writesAndReadsBack() throws ApiException {
        var start = changes.getToken(APIGetTokenRequest.newBuilder().table(List.of(TODOS)).build()).getToken();
        Map<String, Object> key = Map.of("id", 1);
        pull();

        var insert = new Mutation().op(WriteOp.INSERT).values(Map.of("id", 1, "owner", "java", "details", List.of()));
        expect(PushStatus.APPLIED, push("insert", insert).getStatus());
        var name = new Mutation().op(WriteOp.UPDATE).key(key).putValuesItem("title", "milk").putBaseItem("title", null);
        expect(PushStatus.APPLIED, push("name", name).getStatus());
        var stale = push("stale", name.putValuesItem("title", "tea"));
        expect(PushStatus.CONFLICT, stale.getStatus());
        expect("milk", stale.getRows().get(0).getRow().get("title"));

        pull();
        expect(Map.of(key, Map.of("id", 1, "owner", "java", "title", "milk", "done", false, "details", List.of())), rows);
        var log = changes.listChanges(APIListChangesRequest.newBuilder().table(List.of(TODOS)).since(start).build());
        expect(
                List.of("insert by java", "update by java"),
                log.getItems().stream().map(change -> change.getOp() + " by " + change.getActor()).toList());
    }

    private void readsProblems() throws JsonProcessingException {
        try {
            changes.listChanges(APIListChangesRequest.newBuilder().since("nonsense").build());
            throw new AssertionError("A bad token was accepted");
        } catch (ApiException refusal) {
            var json = user.getObjectMapper();
            var body = refusal.getResponseBody();
            expect(Problem.CodeEnum.INVALID_TOKEN, json.readValue(body, Problem.class).getCode());
            expect(400, json.readValue(body.replace("invalid_token", "a_later_code"), Problem.class).getStatus());
        }
    }

    private PushResult push(String id, Mutation mutation) throws ApiException {
        var transaction = new PushTransaction().id(id).addMutationsItem(mutation.table(TODOS));
        var request = new PushRequest().collection("app").clientId("server").addTransactionsItem(transaction);
        return new PushApi(user).push(APIPushRequest.newBuilder().pushRequest(request).build()).getResults().get(0);
    }

    private void pull() throws ApiException {
        SyncPage page;
        do {
            page = new SyncApi(user).sync(APISyncRequest.newBuilder().collection("app").since(since).build());
            for (var item : page.getItems()) {
                switch (item.getOp()) {
                    case UPSERT -> rows.put(item.getKey(), item.getRow());
                    case DELETE -> rows.remove(item.getKey());
                    case CLEAR -> rows.clear();
                    default -> throw new IllegalStateException("Unknown operation");
                }
            }
            since = page.getNext();
        } while (page.getHasMore());
    }

    private static ApiClient client(String credential) {
        var client = new ApiClient();
        client.updateBaseUri(System.getenv("TIDEMARK_URL"));
        return client.setRequestInterceptor(request -> request.header("Authorization", "Bearer " + credential));
    }

    private static void expect(Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new AssertionError("Expected " + expected + ", got " + actual);
        }
    }
}
