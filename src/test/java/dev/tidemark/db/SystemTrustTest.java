package dev.tidemark.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.db.zone.ServerZone;
import dev.tidemark.problem.StartupRefusal;
import dev.tidemark.testing.Shell;
import dev.tidemark.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SystemTrustTest {
    private static final String PASSWORD = "for-tests";
    private static final String ZONE = "America/Lima";

    @Test
    void verifiesTheServerAgainstTheSystemsAuthorities(@TempDir Path scratch) throws Exception {
        var store = certificateOfLocalhost(scratch.resolve("server.p12"));
        var certificate =
                pem(scratch, "CERTIFICATE", store.getCertificate("server").getEncoded());
        var key = pem(
                scratch,
                "PRIVATE KEY",
                store.getKey("server", PASSWORD.toCharArray()).getEncoded());
        var usual = SSLContext.getDefault();

        try (var cluster = TestCluster.start(
                Map.of("ssl", "on", "ssl_cert_file", certificate, "ssl_key_file", key, "timezone", ZONE))) {
            String url = "postgres://postgres@localhost:" + cluster.port() + "/postgres?";
            assertRefused(url + "sslmode=verify-full", "Set sslrootcert");
            connect(url + "sslmode=verify-full&sslrootcert=" + certificate);
            assertThatThrownBy(() -> ServerZone.of(DatabaseUrl.parse(url + "sslmode=verify-full")))
                    .hasRootCauseInstanceOf(GeneralSecurityException.class);

            SSLContext.setDefault(trusting(store));
            connect(url + "sslmode=verify-full");
            connect(url + "sslmode=verify-full&sslrootcert=system");
            connect(url + "sslrootcert=system");
            assertRefused(url.replace("localhost", "127.0.0.1") + "sslrootcert=system", "could not be verified");
            assertRefused(url + "sslmode=require&sslrootcert=system", "Use sslmode=verify-full");
            assertRefused(url + "sslrootcert=system&sslcert=client.crt", "needs sslrootcert to name a file");
        } finally {
            SSLContext.setDefault(usual);
        }
    }

    private static void connect(String url) throws SQLException {
        assertThat(ServerZone.of(Preflight.check(DatabaseUrl.parse(url), false)))
                .isEqualTo(ZONE);
    }

    private static void assertRefused(String url, String reason) {
        assertThatThrownBy(() -> connect(url))
                .isInstanceOf(StartupRefusal.class)
                .hasMessageContaining(reason);
    }

    private static KeyStore certificateOfLocalhost(Path file) throws IOException, GeneralSecurityException {
        var keytool = Path.of(System.getProperty("java.home"), "bin", "keytool");
        Shell.run(
                keytool,
                "-genkeypair",
                "-alias",
                "server",
                "-keyalg",
                "EC",
                "-dname",
                "CN=localhost",
                "-keystore",
                file,
                "-storepass",
                PASSWORD);
        return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    }

    private static String pem(Path directory, String label, byte[] content) throws IOException {
        var file = directory.resolve(label.replace(' ', '-'));
        Files.writeString(
                file,
                "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(content)));
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"))
                .toString();
    }

    private static SSLContext trusting(KeyStore store) throws GeneralSecurityException {
        var authorities = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        authorities.init(store);
        var context = SSLContext.getInstance("TLS");
        context.init(null, authorities.getTrustManagers(), null);
        return context;
    }
}
