package dev.tidemark.db.zone;

import dev.tidemark.db.DatabaseUrl;
import dev.tidemark.db.Preflight;
import dev.tidemark.db.Sql;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Properties;
import javax.net.SocketFactory;
import javax.net.ssl.SSLSocket;
import org.postgresql.core.SocketFactoryFactory;
import org.postgresql.ssl.LibPQFactory;
import org.postgresql.ssl.WrappedFactory;

/**
 * Asks the server for its own time zone. The driver names the JVM's at every login, and has no setting against it. A
 * session then forgets the server's, and only a superuser may read the configuration files. So this logs in once more,
 * through sockets that leave the zone out.
 */
public final class ServerZone {
    private static final String OWN_TLS = "zoneless.sslfactory";

    private ServerZone() {}

    public static String of(DatabaseUrl url) throws SQLException {
        var zoneless = url.with("socketFactory", PlainSockets.class.getName())
                .with("sslfactory", TlsSockets.class.getName())
                .with(OWN_TLS, url.properties().getOrDefault("sslfactory", LibPQFactory.class.getName()));
        try (var connection = Preflight.connect(zoneless)) {
            return Sql.one(connection, "select pg_catalog.current_setting('TimeZone')", row -> row.getString(1));
        }
    }

    /** The driver makes this by name, and connects the socket itself. */
    public static final class PlainSockets extends SocketFactory {
        @Override
        public Socket createSocket() {
            return new Socket() {
                @Override
                public OutputStream getOutputStream() throws IOException {
                    return new WithoutZone(super.getOutputStream());
                }
            };
        }

        @Override
        public Socket createSocket(String host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
            throw new UnsupportedOperationException();
        }
    }

    /** Verifies and encrypts as the URL asks. The driver makes this by name. */
    public static final class TlsSockets extends WrappedFactory {
        public TlsSockets(Properties settings) throws SQLException {
            var own = (Properties) settings.clone();
            own.setProperty("sslfactory", settings.getProperty(OWN_TLS));
            factory = SocketFactoryFactory.getSslSocketFactory(own);
        }

        @Override
        public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
            return new ForwardingTlsSocket((SSLSocket) super.createSocket(plain, host, port, autoClose)) {
                @Override
                public OutputStream getOutputStream() throws IOException {
                    return new WithoutZone(super.getOutputStream());
                }
            };
        }
    }

    private static final class WithoutZone extends FilterOutputStream {
        private static final int HEADER_BYTES = 8;
        private static final int PROTOCOL = 3;

        WithoutZone(OutputStream out) {
            super(out);
        }

        /** The login message comes in one write: its length, the protocol's version, and then names and values. */
        @Override
        public void write(byte[] bytes, int from, int length) throws IOException {
            var message = ByteBuffer.wrap(bytes);
            if (length <= HEADER_BYTES || message.getInt(from) != length || message.getShort(from + 4) != PROTOCOL) {
                out.write(bytes, from, length);
                return;
            }
            byte[] kept = new String(bytes, from + 4, length - 4, StandardCharsets.ISO_8859_1)
                    .replaceFirst("(\0DateStyle\0ISO\0)TimeZone\0[^\0]*\0", "$1")
                    .getBytes(StandardCharsets.ISO_8859_1);
            out.write(ByteBuffer.allocate(4 + kept.length)
                    .putInt(4 + kept.length)
                    .put(kept)
                    .array());
        }
    }
}
