package dev.pannier.files;

import dev.pannier.testing.S3Server;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import software.amazon.awssdk.services.s3.S3Client;

/** Stands on loopback in front of the tests' S3 server, and spoils the requests that a test picks. */
final class FaultyProxy implements AutoCloseable {
    private static final int BYTES_BEFORE_CUT = 100_000;

    /** What becomes of a request. */
    enum Fate {
        PASS,
        BUSY,
        DENY,
        NEVER_ANSWER,
        CUT_ANSWER,
        LOSE_ANSWER
    }

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final S3Client client = S3Server.clientOf(URI.create("http://127.0.0.1:" + listener.getLocalPort()));
    private volatile Function<String, Fate> rule = head -> Fate.PASS;

    FaultyProxy() throws IOException {
        threads.submit(() -> {
            while (true) {
                Socket socket = listener.accept();
                sockets.add(socket);
                threads.submit(() -> serve(socket));
            }
        });
    }

    S3Client client() {
        return client;
    }

    /** The rule sees each request's line and headers. */
    void decide(Function<String, Fate> newRule) {
        rule = newRule;
    }

    List<String> requests() {
        return requests;
    }

    private Fate serve(Socket caller) throws IOException {
        try (caller) {
            InputStream in = new BufferedInputStream(caller.getInputStream());
            String head = readHead(in);
            requests.add(head);
            Fate fate = rule.apply(head);
            switch (fate) {
                case BUSY -> refuse(caller, head, 503, "ServiceUnavailable");
                case DENY -> refuse(caller, head, 403, "AccessDenied");
                case NEVER_ANSWER -> caller.setKeepAlive(true);
                default -> forward(head, in, caller.getOutputStream(), fate);
            }
            if (fate == Fate.BUSY || fate == Fate.DENY || fate == Fate.NEVER_ANSWER) {
                in.transferTo(OutputStream.nullOutputStream());
            }
            return fate;
        }
    }

    private static String readHead(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
        }
        return head.toString();
    }

    private static void refuse(Socket caller, String head, int status, String code) throws IOException {
        String body = head.startsWith("HEAD") ? "" : "<Error><Code>" + code + "</Code><Message>no</Message></Error>";
        String answer =
                "HTTP/1.1 " + status + " No\r\nConnection: close\r\nContent-Length: " + body.length() + "\r\n\r\n";
        caller.getOutputStream().write((answer + body).getBytes(StandardCharsets.ISO_8859_1));
        caller.shutdownOutput();
    }

    /** One request to a connection, so that each passes the rule. */
    private void forward(String head, InputStream body, OutputStream caller, Fate fate) throws IOException {
        try (Socket server = new Socket(
                InetAddress.getLoopbackAddress(), S3Server.shared().endpoint().getPort())) {
            String closing =
                    head.replaceAll("(?im)^connection:.*\r\n", "").replace("\r\n\r\n", "\r\nConnection: close\r\n\r\n");
            server.getOutputStream().write(closing.getBytes(StandardCharsets.ISO_8859_1));
            threads.submit(() -> body.transferTo(server.getOutputStream()));
            if (fate == Fate.CUT_ANSWER) {
                caller.write(server.getInputStream().readNBytes(BYTES_BEFORE_CUT));
            } else {
                server.getInputStream().transferTo(fate == Fate.PASS ? caller : OutputStream.nullOutputStream());
            }
        }
    }

    @Override
    public void close() throws IOException {
        client.close();
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdownNow();
    }
}
