package dev.tidemark.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** nginx or PgBouncer, as installed on the machine, in front of a server on loopback. */
public record LoopbackProxy(Process process, int port) implements AutoCloseable {
    /** Caches all that the headers permit, under the URL alone, as a careless CDN would. */
    public static LoopbackProxy nginx(Path directory, int servicePort) throws IOException {
        int port = freePort();
        var config = Files.writeString(directory.resolve("nginx.conf"), """
                daemon off; pid nginx.pid; error_log stderr;
                events {}
                http {
                  access_log off;
                  client_body_temp_path body; proxy_temp_path proxy;
                  fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
                  proxy_cache_path cache keys_zone=all:1m;
                  server {
                    listen 127.0.0.1:%d;
                    location / {
                      proxy_pass http://127.0.0.1:%d;
                      proxy_http_version 1.1;
                      proxy_cache all;
                      proxy_cache_valid any 10m;
                      proxy_ignore_headers Vary;
                      add_header X-Cache $upstream_cache_status always;
                    }
                  }
                }
                """.formatted(port, servicePort));
        return start(directory, port, List.of("nginx", "-p", directory.toString(), "-c", config.toString()));
    }

    /** In transaction mode, handing out its backends in turn so that session state cannot go unnoticed. */
    public static LoopbackProxy pgBouncer(Path directory, int databasePort) throws IOException {
        int port = freePort();
        var users = Files.writeString(directory.resolve("users.txt"), "\"postgres\" \"\"\n");
        var config = Files.writeString(directory.resolve("pgbouncer.ini"), """
                [databases]
                * = host=127.0.0.1 port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = trust
                auth_file = %s
                pool_mode = transaction
                server_round_robin = 1
                min_pool_size = 4
                """.formatted(databasePort, port, users));
        var command = new ArrayList<>(List.of("pgbouncer", config.toString()));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--user=nobody");
        }
        return start(directory, port, command);
    }

    /** Debian puts both programs in /usr/sbin, which is not on an ordinary user's PATH. */
    public static boolean isInstalled(String program) throws IOException, InterruptedException {
        return shell("command -v \"$0\"", List.of(program)).start().waitFor() == 0;
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }

    private static LoopbackProxy start(Path directory, int port, List<String> command) throws IOException {
        // Started by root, both programs change to another user.
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        var log = directory.resolve("output.log");
        var process = shell("exec \"$0\" \"$@\"", command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        await().ignoreException(ConnectException.class).until(() -> {
            if (!process.isAlive()) {
                throw new IllegalStateException(Files.readString(log));
            }
            new Socket(InetAddress.getLoopbackAddress(), port).close();
            return true;
        });
        return new LoopbackProxy(process, port);
    }

    private static ProcessBuilder shell(String script, List<String> arguments) {
        var command = new ArrayList<>(List.of("sh", "-c", "PATH=$PATH:/usr/sbin; " + script));
        command.addAll(arguments);
        return new ProcessBuilder(command);
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
