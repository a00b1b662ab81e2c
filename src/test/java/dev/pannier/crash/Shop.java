package dev.pannier.crash;

import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.Sql;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * A source that keeps changing. {@code events} only grows, in transactions that commit out of order or roll back, and the
 * rows of {@code accounts} come, change and go.
 */
public final class Shop {
    public static final String EVENTS = "select id, shelf, note from events";
    public static final String ACCOUNTS = "select id, balance from accounts";

    private static final int WRITERS = 3;

    private final Sql sql = new Sql(PostgresServer.shared().newDatabase())
            .execute(
                    "create table events (id bigserial primary key, shelf int, note text, at timestamptz default now())",
                    "create index on events (at)",
                    "create table accounts (id int primary key, balance bigint)");
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> writers = new ArrayList<>();
    private volatile boolean open = true;

    Shop(long seed) {
        for (int i = 0; i < WRITERS; i++) {
            int writer = i;
            writers.add(threads.submit(() -> write(new Random(seed + writer), writer)));
        }
    }

    public Sql sql() {
        return sql;
    }

    /** Each writer has accounts of its own, so that none waits for another. */
    private Void write(Random random, int writer) throws Exception {
        try (Connection connection = sql.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            while (open) {
                statement.execute("insert into events (shelf, note) select n %% 3, 'n%d' from generate_series(1, %d) n"
                        .formatted(random.nextInt(1000), 1 + random.nextInt(4)));
                int account = random.nextInt(100) * WRITERS + writer;
                statement.execute(
                        random.nextInt(4) == 0
                                ? "delete from accounts where id = " + account
                                : "insert into accounts values (%d, %d) on conflict (id) do update set balance = %2$d"
                                        .formatted(account, random.nextInt(3)));
                Thread.sleep(writer == 0 ? random.nextInt(3000) : random.nextInt(300));
                if (random.nextInt(10) == 0) {
                    connection.rollback();
                } else {
                    connection.commit();
                }
            }
            return null;
        }
    }

    void stop() throws Exception {
        open = false;
        threads.shutdown();
        for (Future<?> writer : writers) {
            writer.get();
        }
    }
}
