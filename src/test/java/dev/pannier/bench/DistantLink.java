package dev.pannier.bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Puts the benchmark's own servers 20 ms away, there and back, by proxies on loopback that do not limit the rate. */
final class DistantLink implements AutoCloseable {
    private static final long ONE_WAY_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final Pattern PORT = Pattern.compile("(?<=//127\\.0\\.0\\.1:)\\d+");

    private final ExecutorService threads = Executors.newCachedThreadPool();

    private record Packet(byte[] bytes, long due) {}

    /** The same text, with its loopback address replaced by a distant one for the same server. */
    String to(String url) throws IOException {
        var port = PORT.matcher(url);
        if (!port.find()) {
            throw new IllegalArgumentException(url + " is not on loopback");
        }
        int serverPort = Integer.parseInt(port.group());
        ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                forward(client, server);
                forward(server, client);
            }
        });
        return port.replaceFirst(Integer.toString(listener.getLocalPort()));
    }

    private void forward(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        BlockingQueue<Packet> onTheWay = new ArrayBlockingQueue<>(1024);
        threads.submit(() -> {
            byte[] buffer = new byte[256 * 1024];
            try {
                for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                    onTheWay.put(new Packet(Arrays.copyOf(buffer, count), System.nanoTime() + ONE_WAY_NANOS));
                }
                return null;
            } finally {
                onTheWay.put(new Packet(null, 0));
            }
        });
        threads.submit(() -> {
            try (to) {
                for (Packet packet = onTheWay.take(); packet.bytes() != null; packet = onTheWay.take()) {
                    TimeUnit.NANOSECONDS.sleep(packet.due() - System.nanoTime());
                    to.getOutputStream().write(packet.bytes());
                }
                return null;
            }
        });
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
