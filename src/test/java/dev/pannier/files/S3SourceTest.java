package dev.pannier.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.testing.S3Server;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class S3SourceTest extends FileSourceContract {
    @Override
    Area newArea(Path folder) {
        return new Area.Bucket();
    }

    @Test
    void listsPastTheFirstPage() throws IOException {
        Tasks.forEach(IntStream.range(1000, 2010).boxed().toList(), id -> put("in/" + id + ".csv", id));

        assertThat(area.store().list(new Glob(area.location("in/*.csv")))).hasSize(1010);
        assertThat(poll(feed("in").after("in/2007.csv").build(), upsert)).containsExactly(2008, 2009);
    }

    @Test
    void readsManySmallObjectsInOrderWithOneRequestEach() throws IOException {
        try (FaultyProxy proxy = new FaultyProxy()) {
            area = new Area.Bucket(proxy, Duration.ofSeconds(30));
            List<Integer> ids = IntStream.range(100, 200).boxed().toList();
            Tasks.forEach(ids, id -> put("in/" + id + ".csv", id));
            int before = proxy.requests().size();

            assertThat(poll(feed("in").build(), upsert)).isEqualTo(ids);
            assertThat(proxy.requests().size() - before).isBetween(100, 110);
        }
    }

    @Test
    void noticesWhichOfManyObjectsHasChanged() throws IOException {
        Tasks.forEach(IntStream.range(100, 160).boxed().toList(), id -> put("in/" + id + ".csv", id));
        List<StoredFile> files = area.store().list(new Glob(area.location("in/*.csv")));
        put("in/130.csv", 0);

        assertThat(area.store().glanceAt(files)).contains(files.get(29)).doesNotContain(files.get(30));
    }

    @Test
    void resumesADownloadWhereItWasCut() throws IOException {
        try (FaultyProxy proxy = new FaultyProxy()) {
            area = new Area.Bucket(proxy, Duration.ofSeconds(30));
            List<Integer> ids = IntStream.range(0, 100_000).boxed().toList();
            put("a.csv", ids.toArray());
            proxy.decide(head -> FaultyProxy.Fate.CUT_ANSWER);

            assertThat(poll(feed("a.csv").build(), upsert)).isEqualTo(ids);
            assertThat(proxy.requests())
                    .filteredOn(head -> head.contains("Range: bytes="))
                    .hasSizeGreaterThan(4);
        }
    }

    @Test
    void loadsAroundAnObjectThatItMayNotRead() throws IOException {
        try (FaultyProxy proxy = new FaultyProxy()) {
            area = new Area.Bucket(proxy, Duration.ofSeconds(30));
            put("in/a.csv", 1);
            put("in/b.csv", 2);
            proxy.decide(head -> head.contains("/in/a.csv") ? FaultyProxy.Fate.DENY : FaultyProxy.Fate.PASS);

            assertThat(errors(feed("in").inbox().build(), append))
                    .last()
                    .asString()
                    .contains("a.csv", "403");
            assertThat(drain(append)).containsExactly(2);
        }
    }

    @Test
    void neverResumesIntoAnotherVersion() throws IOException {
        try (FaultyProxy proxy = new FaultyProxy()) {
            area = new Area.Bucket(proxy, Duration.ofSeconds(30));
            area.put("a.csv", "1".repeat(300_000));
            proxy.decide(head -> FaultyProxy.Fate.CUT_ANSWER);

            try (InputStream in =
                    area.store().open(area.store().find(area.location("a.csv")).orElseThrow())) {
                assertThat(in.read()).isEqualTo('1');
                area.put("a.csv", "2".repeat(300_000));
                assertThatThrownBy(in::readAllBytes).hasMessageContaining("changed while it was being read");
            }
        }
    }

    @Test
    void movesAnObjectThatIsTooLargeForOneCopy() throws IOException {
        Store store = new S3Store(S3Server.shared()::client, Map.of(), Duration.ofSeconds(30), 5 << 20);
        String content = "0123456".repeat(1 << 20);
        area.put("in/big", content);

        store.move(store.find(area.location("in/big")).orElseThrow(), area.location("done/big"));

        assertThat(area.names()).containsExactly("done/big");
        assertThat(area.text("done/big").equals(content)).isTrue();
        assertThat(area.staging()).isEmpty();
    }
}
