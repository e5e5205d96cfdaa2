package dev.tidemark.subscription.outlet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.delivery.page.PageSize;
import dev.tidemark.subscription.batch.Batch;
import dev.tidemark.subscription.definition.OutletSecrets;
import dev.tidemark.subscription.definition.WebhookTarget;
import dev.tidemark.value.json.JsonBuffer;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Posts pages, signed by the Standard Webhooks scheme. */
public final class WebhookOutlet implements Outlet {
    /** Under the megabyte that nginx and many frameworks take by default. */
    private static final PageSize PAGE = new PageSize(2000, 900_000);

    private static final Duration TIME_LIMIT = Duration.ofSeconds(30);
    private static final int CONNECT_MILLIS = 10_000;
    private static final int ANSWER_BYTES = 64 << 10;
    private static final int KEEP_ALIVE_SECONDS = 4;
    private static final String HMAC = "HmacSHA256";

    private final String name;
    private final URI uri;
    private final OutletSecrets secrets;
    private final HttpClient client;
    private final int attempt;

    /** @param attempt picks among the host's addresses, so that one that is down is not tried for ever */
    public WebhookOutlet(Vertx vertx, String name, WebhookTarget target, OutletSecrets secrets, int attempt) {
        this.name = name;
        this.secrets = secrets;
        this.attempt = attempt;
        uri = target.uri();
        // Node closes an idle connection after five seconds, and a request that meets the closing is lost.
        client = vertx.createHttpClient(
                new HttpClientOptions().setConnectTimeout(CONNECT_MILLIS).setKeepAliveTimeout(KEEP_ALIVE_SECONDS));
    }

    @Override
    public PageSize pageSize() {
        return PAGE;
    }

    @Override
    public CompletableFuture<?> send(Batch batch) {
        RequestOptions request = addressed();
        // On a worker, so that the caller can read the next page while this one is written and signed.
        return CompletableFuture.supplyAsync(() -> signedBody(batch, request), Infrastructure.getDefaultWorkerPool())
                .thenCompose(body -> client.request(request)
                        .compose(open -> open.send(body).compose(WebhookOutlet::judge))
                        .toCompletionStage())
                .orTimeout(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS)
                .exceptionally(failure -> {
                    throw explain(failure);
                });
    }

    @Override
    public void close() {
        client.close();
    }

    private RequestOptions addressed() {
        List<InetAddress> addresses = Destinations.resolve(uri.getHost());
        var request = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setAbsoluteURI(uri.toASCIIString())
                .setFollowRedirects(false);
        int port = uri.getPort() > 0 ? uri.getPort() : uri.getScheme().equalsIgnoreCase("https") ? 443 : 80;
        return request.setPort(port)
                .setServer(SocketAddress.inetSocketAddress(
                        port, addresses.get(attempt % addresses.size()).getHostAddress()))
                .putHeader("Content-Type", "application/json")
                .putHeader("User-Agent", "Tidemark");
    }

    private Buffer signedBody(Batch batch, RequestOptions request) {
        JsonBuffer body = batch.openJson()
                .appendAscii(",\"subscription\":")
                .appendString(name)
                .append('}');
        String id = messageId(batch);
        Instant now = Instant.now();
        String signatures = secrets.signingKeys(now).stream()
                .map(key -> "v1," + signature(key, id + "." + now.getEpochSecond() + ".", body))
                .collect(Collectors.joining(" "));
        request.putHeader("webhook-id", id)
                .putHeader("webhook-timestamp", Long.toString(now.getEpochSecond()))
                .putHeader("webhook-signature", signatures);
        return Buffer.buffer(body.size()).appendBytes(body.array(), 0, body.size());
    }

    /** The same for the same items, but not after a rewind, whose pages are meant to be taken again. */
    private static String messageId(Batch batch) {
        var items = batch.items();
        long run = batch.end().run();
        var identity = new JsonBuffer().appendAscii(run + " " + items.size() + " ");
        if (items.isEmpty()) {
            identity.appendAscii(batch.end().toString());
        } else {
            items.get(items.size() - 1)
                    .writeId(run, items.get(0).writeId(run, identity).append(' '));
        }
        return "msg_" + UUID.nameUUIDFromBytes(identity.toByteArray());
    }

    private static String signature(byte[] key, String head, JsonBuffer body) {
        try {
            var mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(key, HMAC));
            mac.update(head.getBytes(UTF_8));
            mac.update(body.array(), 0, body.size());
            return Base64.getEncoder().encodeToString(mac.doFinal());
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** The status decides. The body may quote the page, so it is not kept, and is read only to free the connection. */
    private static Future<Integer> judge(HttpClientResponse answer) {
        var drained = Promise.<Void>promise();
        var bytes = new AtomicLong();
        answer.handler(part -> {
            if (bytes.addAndGet(part.length()) > ANSWER_BYTES && drained.tryComplete()) {
                answer.request().connection().close();
            }
        });
        answer.endHandler(end -> drained.tryComplete()).exceptionHandler(cut -> drained.tryComplete());
        int status = answer.statusCode();
        if (status / 100 == 2) {
            return drained.future().map(status);
        }
        String seconds = Objects.toString(answer.getHeader("Retry-After"));
        return Future.failedFuture(new DeliveryFailure(
                "The receiver answered " + status + (status / 100 == 3 ? ", and redirects are not followed." : "."),
                status == 413,
                Duration.ofSeconds(seconds.matches("\\d{1,9}") ? Long.parseLong(seconds) : 0)));
    }

    private static DeliveryFailure explain(Throwable failure) {
        // Only the innermost failure says what is wrong with a certificate.
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof DeliveryFailure refusal) {
            return refusal;
        }
        return new DeliveryFailure(
                cause instanceof TimeoutException
                        ? "The receiver did not answer within " + TIME_LIMIT.toSeconds() + " seconds."
                        : "The page could not be posted: "
                                + Objects.toString(
                                        cause.getMessage(), cause.getClass().getSimpleName()) + ".");
    }
}
