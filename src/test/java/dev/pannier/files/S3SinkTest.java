package dev.pannier.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.camel.files.FormatOptions;
import dev.pannier.run.Run;
import dev.pannier.testing.TestSource;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class S3SinkTest extends FileSinkContract {
    @Override
    Area newArea(Path folder) {
        return new Area.Bucket();
    }

    @Test
    void growsItsPartsSoThatTheLargestObjectFits() {
        assertThat(IntStream.rangeClosed(1, 10_000).mapToLong(S3Draft::partSize).sum())
                .isGreaterThan(5L << 40);
        assertThat(S3Draft.partSize(1)).isGreaterThanOrEqualTo(5L << 20);
        assertThat(S3Draft.partSize(10_000)).isLessThanOrEqualTo(5L << 30);
    }

    @Test
    void namesAMissingBucket() {
        FileSink sink = new FileSink(
                area.store(),
                "s3://not-there/a.csv",
                ZoneOffset.UTC,
                new FormatOptions().writer(ZoneOffset.UTC),
                Area.FAIL);
        Run run = loads.engine().newRun("test", Instant.EPOCH, Map.of(), true);

        assertThatThrownBy(() -> sink.check(run, Optional.empty()))
                .hasMessageContainingAll("s3://not-there", "NoSuchBucket");
        assertThatThrownBy(() -> loads.run(TestSource.of(SCHEMA, numbered(1, 2)), sink))
                .hasMessageContainingAll("s3://not-there/a.csv", "Check the bucket's name");
    }
}
