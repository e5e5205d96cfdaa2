package dev.tidemark.sync.token;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.token.Token;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.view.SyncRequest;
import dev.tidemark.sync.view.View;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Turns progress into a token and back. The token's mark is a head sealed after its page was read, so a client that saw
 * a row which a failover then lost gets {@code token_diverged}.
 */
@Singleton
public class SyncTokens {
    private final Map<Integer, TokenSeal> sealByDatabase = new ConcurrentHashMap<>();

    public String write(SyncRequest request, View view, Progress progress, Sources sources) {
        var plain = Token.at(sources.head().catalog(), view.scope(), Mark.of(sources.head()));
        byte[] sealed = seal(sources).seal(context(request, plain), ProgressFormat.write(progress));
        return plain.with(Token.Purpose.SYNC, sealed).toString();
    }

    /** Whether tokens can be read and written at this head with no query. */
    public boolean hasSecret(Head head) {
        return sealByDatabase.containsKey(head.catalog().databaseId());
    }

    /** Checks everything except that the token's mark is in this database's history. */
    public Progress read(SyncRequest request, View view, Token token, Sources sources) {
        token.require(Token.Purpose.SYNC, view.scope(), sources.head().catalog());
        return ProgressFormat.read(
                token.mark().version(), seal(sources).open(context(request, token), token.payload()));
    }

    private static String context(SyncRequest request, Token token) {
        return token.mark().version() + " " + token.mark().committedMicros() + " "
                + token.scope().kind() + token.scope().ids() + " " + request.tokenOwner();
    }

    private TokenSeal seal(Sources sources) {
        int databaseId = sources.head().catalog().databaseId();
        var seal = sealByDatabase.get(databaseId);
        if (seal == null) {
            seal = new TokenSeal(sources.query(connection ->
                    Sql.one(connection, "select secret from tidemark.settings", row -> row.getString(1))));
            sealByDatabase.put(databaseId, seal);
        }
        return seal;
    }
}
