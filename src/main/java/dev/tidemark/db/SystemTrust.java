package dev.tidemark.db;

import dev.tidemark.problem.StartupRefusal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/** Hosts print URLs that rely on the system's certificate authorities. The driver looks only in a file of them. */
final class SystemTrust {
    private static final String VERIFY_FULL = "verify-full";

    private SystemTrust() {}

    /** Changes the properties of a URL that asks for the system's authorities, or verifies and has no others. */
    static void applyTo(Map<String, String> properties, String variable) {
        String root = properties.get("sslrootcert");
        String mode = properties.get("sslmode");
        boolean verifiesWithoutRoot = root == null
                && VERIFY_FULL.equalsIgnoreCase(mode)
                && !properties.containsKey("sslfactory")
                && Files.notExists(driversOwnRoot());
        if (!verifiesWithoutRoot && !"system".equals(root)) {
            return;
        }
        if (mode != null && !VERIFY_FULL.equalsIgnoreCase(mode)) {
            throw new StartupRefusal(variable + " has sslrootcert=system with sslmode=" + mode
                    + ", which would accept anybody's public certificate. Use sslmode=verify-full.");
        }
        // Java's default factory would leave the client's certificate out, and the server would not say why it refuses.
        if (properties.containsKey("sslcert") || properties.containsKey("sslkey")) {
            throw new StartupRefusal(variable + " has a client certificate, which needs sslrootcert to name a file,"
                    + " such as /etc/ssl/certs/ca-certificates.crt.");
        }
        properties.remove("sslrootcert");
        properties.put("sslmode", VERIFY_FULL);
        properties.put("sslfactory", DefaultJavaSSLFactory.class.getName());
    }

    private static Path driversOwnRoot() {
        return System.getProperty("os.name").startsWith("Windows")
                ? Path.of(String.valueOf(System.getenv("APPDATA")), "postgresql", "root.crt")
                : Path.of(System.getProperty("user.home"), ".postgresql", "root.crt");
    }
}
