package dev.pannier.rows;

import static dev.pannier.testing.TestRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.testing.TestRows;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BatchesTest {
    private static final Schema IDS = Schema.of(new Column("id", ColumnType.LONG));

    private final AtomicInteger openReaders = new AtomicInteger();

    /** One-row batches, so that there are many chances to get the order wrong. */
    private Split counting(long from, long to) {
        return () -> {
            openReaders.incrementAndGet();
            return new BatchReader() {
                private long next = from;

                @Override
                public Batch next() {
                    return next > to ? null : TestRows.batch(IDS, "input", (int) next, List.of(row(next++)));
                }

                @Override
                public void close() {
                    openReaders.decrementAndGet();
                }
            };
        };
    }

    private static long id(Batch batch) {
        return (Long) batch.column(0).get(0);
    }

    private static BatchWriter<Long> unevenWriter(Consumer<Long> written) {
        return new BatchWriter<>() {
            @Override
            public Long prepare(Batch batch) {
                LockSupport.parkNanos(id(batch) % 3 * 100_000);
                return id(batch);
            }

            @Override
            public void write(Long id) {
                written.accept(id);
            }

            @Override
            public void finish() {
                written.accept(-1L);
            }
        };
    }

    private static List<Long> thenFinish(long from, long to) {
        return LongStream.concat(LongStream.rangeClosed(from, to), LongStream.of(-1))
                .boxed()
                .toList();
    }

    @Test
    void drainsInSourceOrderHoweverLongEachBatchTakes() throws IOException {
        List<Long> written = new ArrayList<>();

        Batches.of(IDS, List.of(counting(1, 300), counting(1, 0), counting(301, 500)))
                .drain(unevenWriter(written::add));

        assertThat(written).isEqualTo(thenFinish(1, 500));
        assertThat(openReaders).hasValue(0);
    }

    @Test
    void drainsEachSplitInOrderToItsOwnWriter() throws IOException {
        List<Split> splits = IntStream.range(0, 7)
                .mapToObj(split -> counting(1, split * 40L))
                .toList();
        Map<Integer, List<Long>> written = new ConcurrentHashMap<>();

        Batches.of(IDS, splits)
                .drainSplits(split -> unevenWriter(written.computeIfAbsent(split, key -> new ArrayList<>())::add));

        assertThat(written)
                .hasSize(7)
                .allSatisfy((split, ids) -> assertThat(ids).isEqualTo(thenFinish(1, split * 40L)));
        assertThat(openReaders).hasValue(0);
    }

    @Test
    void reportsTheFirstFailureAndNeverFinishes() {
        List<Long> written = new ArrayList<>();
        Batches failing = Batches.of(IDS, List.of(counting(1, 100))).map(IDS, batch -> {
            if (id(batch) >= 50) {
                LockSupport.parkNanos(id(batch) == 50 ? 20_000_000 : 0);
                throw new PannierException("bad " + id(batch));
            }
            return batch;
        });

        assertThatThrownBy(() -> failing.drain(unevenWriter(written::add))).hasMessage("bad 50");

        assertThat(written).hasSize(49).doesNotContain(-1L);
        assertThat(openReaders).hasValue(0);
    }

    @Test
    void aSpoolGivesBackEveryTypeAndPlaceAsOftenAsAsked() throws IOException {
        List<Object> values = row(
                true,
                Long.MIN_VALUE,
                -0.0,
                new BigDecimal("-12345678901234567890.12345678"),
                "金額",
                new byte[] {0, -1},
                LocalDate.of(7, 3, 2),
                LocalTime.MAX,
                LocalDateTime.parse("1988-05-08T02:30:00.000000001"),
                Instant.parse("1969-12-31T23:59:59.5Z"),
                "{}");
        Schema schema = new Schema(Arrays.stream(ColumnType.Kind.values())
                .map(kind -> new Column(kind.name(), ColumnType.of(kind)))
                .toList());
        List<List<Object>> rows = List.of(values, Arrays.asList(new Object[values.size()]), values);

        try (Spool spool = Spool.of(TestRows.batches(schema, rows))) {
            assertThat(TestRows.rows(spool.batches()))
                    .usingRecursiveComparison()
                    .isEqualTo(rows);
            assertThat(spool.batches().reader().next().origin().place(2)).hasToString("input, line 3");
        }
    }

    @Test
    void aDecimalIsNeverRoundedOrCut() {
        DecimalVector money = new DecimalVector(ColumnType.decimal(5, 2), 0);

        money.addDecimal(99_999, 2);
        money.addDecimal(-7, 0);
        money.addDecimal(1500, 3);

        assertThatThrownBy(() -> money.addDecimal(1000, 0)).hasMessageContaining("too large");
        assertThatThrownBy(() -> money.addDecimal(1501, 3)).hasMessageContaining("never rounded");
        assertThat(IntStream.range(0, money.size()).mapToObj(money::getDecimal).map(String::valueOf))
                .containsExactly("999.99", "-7.00", "1.50");
    }
}
