package dev.tidemark.capture.intake;

/** What every statement on the intake must know. */
public final class Intake {
    /** A condition for rows whose change may be toasted, so that reading any field fetches all of it. */
    public static final String IS_LARGE = "pg_column_size(change) > 8000";

    private Intake() {}
}
