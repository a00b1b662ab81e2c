package dev.pannier.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Stands on loopback in front of a test's own server, and breaks connections when told to. */
public final class TcpProxy implements AutoCloseable {
    /** How PostgreSQL says that a commit has happened. */
    public static final String POSTGRES_COMMITTED = "COMMIT\0";

    private final ServerSocket listener;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicReference<String> replyToLose = new AtomicReference<>();
    private volatile Predicate<ByteBuffer> unanswered = request -> false;
    private volatile Predicate<ByteBuffer> undelivered = request -> false;
    private final AtomicInteger broken = new AtomicInteger();

    public TcpProxy(int serverPort) {
        try {
            listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                threads.submit(() -> serve(client, serverPort));
            }
        });
    }

    /** The same loopback URL, through this proxy. */
    public String inFrontOf(String url) {
        return url.replaceFirst("//127\\.0\\.0\\.1:\\d+", "//127.0.0.1:" + listener.getLocalPort());
    }

    /** Ends the connection of the next reply that holds this text, in place of passing the reply on. Null for none. */
    public void loseReply(String text) {
        replyToLose.set(text);
    }

    /** Delivers the requests that this picks, and ends their connections in place of passing on the replies. */
    public void loseRepliesTo(Predicate<ByteBuffer> requests) {
        unanswered = requests;
    }

    /** Ends the connections of the requests that this picks, in place of delivering them. */
    public void loseRequests(Predicate<ByteBuffer> requests) {
        undelivered = requests;
    }

    /** How many replies have been lost. */
    public int repliesLost() {
        return broken.get();
    }

    /** Ends every open connection, and tells whether there was one. */
    public boolean cut() {
        boolean any = !sockets.isEmpty();
        for (Socket socket : sockets) {
            try {
                socket.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return any;
    }

    private Void serve(Socket client, int serverPort) throws IOException {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            sockets.add(client);
            AtomicBoolean muted = new AtomicBoolean();
            threads.submit(() -> deliver(client.getInputStream(), server, muted));
            InputStream replies = server.getInputStream();
            byte[] buffer = new byte[65536];
            for (int count = replies.read(buffer);
                    count >= 0 && !loses(buffer, count, muted);
                    count = replies.read(buffer)) {
                client.getOutputStream().write(buffer, 0, count);
            }
            return null;
        } finally {
            sockets.remove(client);
        }
    }

    private Void deliver(InputStream requests, Socket server, AtomicBoolean muted) throws IOException {
        try (server) {
            byte[] buffer = new byte[65536];
            for (int count = requests.read(buffer); count >= 0; count = requests.read(buffer)) {
                ByteBuffer request = ByteBuffer.wrap(buffer, 0, count);
                if (undelivered.test(request)) {
                    break;
                }
                muted.compareAndSet(false, unanswered.test(request));
                server.getOutputStream().write(buffer, 0, count);
            }
            return null;
        }
    }

    private boolean loses(byte[] reply, int count, AtomicBoolean muted) {
        String text = replyToLose.get();
        boolean lost = muted.get()
                || (text != null
                        && new String(reply, 0, count, StandardCharsets.ISO_8859_1).contains(text)
                        && replyToLose.compareAndSet(text, null));
        broken.addAndGet(lost ? 1 : 0);
        return lost;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
        threads.shutdownNow();
    }
}
