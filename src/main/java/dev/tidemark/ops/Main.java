package dev.tidemark.ops;

import dev.tidemark.problem.Problems;
import dev.tidemark.problem.StartupRefusal;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusBindException;
import io.quarkus.runtime.annotations.QuarkusMain;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.ConfigValidationException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds or starts the database, and then runs Quarkus on it. */
@QuarkusMain
public final class Main {
    public static void main(String... args) {
        if (args.length > 0) {
            System.exit(CommandLine.answer(args[0]));
        }
        // People type key={"id":7} unescaped, which Quarkus would refuse without saying why. No access check
        // rests on the form of a URL, and HttpDefaults refuses broken escapes.
        System.setProperty("vertx.disableURIValidation", "true");
        var stopped = new CompletableFuture<Void>();
        try {
            Bootstrap.prepare(stopped);
        } catch (StartupRefusal | ConfigValidationException refusal) {
            exit(stopped, 1, refusal);
        }
        Quarkus.run(Banner.class, (status, failure) -> exit(stopped, status, failure));
    }

    private static void exit(CompletableFuture<Void> stopped, int status, @Nullable Throwable failure) {
        if (failure != null) {
            plainReason(failure).ifPresentOrElse(System.err::println, failure::printStackTrace);
        }
        stopped.complete(null);
        System.exit(status);
    }

    private static Optional<String> plainReason(Throwable failure) {
        return Problems.cause(failure, StartupRefusal.class)
                .map(Throwable::getMessage)
                .or(() -> Problems.cause(failure, QuarkusBindException.class)
                        .map(bind -> "Cannot listen on " + bind.getHost() + ":" + bind.getPort()
                                + ". Free that port, or set QUARKUS_HTTP_PORT to another."))
                .or(() ->
                        Problems.cause(failure, ConfigValidationException.class).map(Throwable::getMessage))
                .or(() -> Problems.cause(failure, ConfigurationException.class).map(Throwable::getMessage))
                .map(reason -> reason.replaceAll("\\s+", " ").replaceAll("java.lang.\\w+: |SRCFG\\d+: ", ""));
    }
}
