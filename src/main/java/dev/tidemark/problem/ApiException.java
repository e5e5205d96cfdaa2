package dev.tidemark.problem;

import org.jspecify.annotations.Nullable;

/** A failure that the caller is told about. Both texts are whole sentences and go out as the problem's detail. */
public class ApiException extends RuntimeException {
    private final ErrorCode code;

    public ApiException(ErrorCode code, String whatHappened, String whatToDo) {
        this(code, whatHappened, whatToDo, null);
    }

    public ApiException(ErrorCode code, String whatHappened, String whatToDo, @Nullable Throwable cause) {
        super((whatHappened + " " + whatToDo).strip(), cause);
        this.code = code;
    }

    public static ApiException invalid(String whatHappened, String whatToDo) {
        return new ApiException(ErrorCode.INVALID_REQUEST, whatHappened, whatToDo);
    }

    public ErrorCode code() {
        return code;
    }

    public Problem problem() {
        return Problem.of(code, String.valueOf(getMessage()));
    }
}
