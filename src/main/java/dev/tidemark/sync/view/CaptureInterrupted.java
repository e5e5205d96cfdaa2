package dev.tidemark.sync.view;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;

/** Writes to a table are missing the log, so no page could say what the client holds, or who is a member. */
public final class CaptureInterrupted extends ApiException {
    CaptureInterrupted(String table) {
        super(
                ErrorCode.UNAVAILABLE,
                "Capture is interrupted on " + table + ".",
                "Try again with the same token. If it lasts, an admin finds the cause at /v1/tables.");
    }
}
