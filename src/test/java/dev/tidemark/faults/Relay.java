package dev.tidemark.faults;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The one loopback address at which everybody finds the database, whichever server that is at the moment. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private volatile int target;

    Relay(int target) throws IOException {
        this.target = target;
        threads.execute(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    void switchTo(int port) {
        target = port;
        dropConnections();
    }

    void dropConnections() {
        open.forEach(this::drop);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        dropConnections();
        threads.shutdown();
    }

    private void accept() {
        while (!listener.isClosed()) {
            Socket client = null;
            try {
                client = listener.accept();
                var server = new Socket(InetAddress.getLoopbackAddress(), target);
                pipe(client, server);
                pipe(server, client);
            } catch (IOException serverDown) {
                if (client != null) {
                    drop(client);
                }
            }
        }
    }

    private void pipe(Socket from, Socket to) throws IOException {
        from.setTcpNoDelay(true);
        open.add(from);
        threads.execute(() -> {
            try {
                from.getInputStream().transferTo(to.getOutputStream());
            } catch (IOException dropped) {
                // Either end may go at any time. That is the point.
            }
            drop(from);
            drop(to);
        });
    }

    private void drop(Socket socket) {
        open.remove(socket);
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // It is gone either way.
        }
    }
}
