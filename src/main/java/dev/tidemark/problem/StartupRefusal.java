package dev.tidemark.problem;

/** A reason not to start that the operator can fix. Its message is shown as one line, with no stack trace. */
public final class StartupRefusal extends RuntimeException {
    public StartupRefusal(String problemAndFix) {
        super(problemAndFix, null, false, false);
    }
}
