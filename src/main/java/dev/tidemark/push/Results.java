package dev.tidemark.push;

import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import dev.tidemark.push.message.CallResult;
import dev.tidemark.push.message.PushResult;
import dev.tidemark.push.step.StepReader.Plan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A push's results so far, which decide whether it goes on. */
final class Results {
    private static final Duration MAX_TIME = Duration.ofSeconds(20);
    private static final long MAX_ANSWER_CHARS = 16 << 20;

    private final List<Plan> transactions;
    private final List<PushResult> results = new ArrayList<>();
    private final long deadline = System.nanoTime() + MAX_TIME.toNanos();
    private long answerChars;

    Results(List<Plan> transactions) {
        this.transactions = transactions;
    }

    /** The transaction whose turn it is. Empty at the end, after a retry and at a limit. */
    Optional<Plan> next() {
        boolean stops = results.size() == transactions.size()
                || (!results.isEmpty()
                        && (lastIsRetry() || answerChars > MAX_ANSWER_CHARS || System.nanoTime() - deadline > 0));
        return stops ? Optional.empty() : Optional.of(transactions.get(results.size()));
    }

    void add(PushResult result) {
        results.add(result);
        answerChars += chars(result);
    }

    void takeBackLast() {
        answerChars -= chars(results.remove(results.size() - 1));
    }

    /** One for each transaction, with a retry for those that had no turn. */
    List<PushResult> all() {
        var reason = lastIsRetry()
                ? Objects.requireNonNull(results.get(results.size() - 1).problem())
                : Problem.of(ErrorCode.UNAVAILABLE, "The push reached its limit of time or size. Send the rest again.");
        var rest = transactions.stream().skip(results.size()).map(each -> PushResult.retry(each.id(), reason));
        return Stream.concat(results.stream(), rest).toList();
    }

    private static long chars(PushResult result) {
        long chars = 0;
        for (var row : result.rows()) {
            chars += row.row() == null ? 0 : row.row().length();
        }
        for (var call : Objects.requireNonNullElse(result.calls(), List.<CallResult>of())) {
            chars += call.result().length();
        }
        return chars;
    }

    private boolean lastIsRetry() {
        return !results.isEmpty() && results.get(results.size() - 1).status() == PushResult.PushStatus.RETRY;
    }
}
