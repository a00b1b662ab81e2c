package dev.pannier.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.camel.Body;
import org.apache.camel.Exchange;
import org.apache.camel.component.sql.DefaultRowMapperFactory;
import org.springframework.jdbc.core.RowMapper;

/** The bean that a stock Camel application would have, so that it handles a whole poll at once. */
public final class KafkaBatches {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Spares each row a map. */
    public static final class FirstColumn extends DefaultRowMapperFactory {
        @Override
        public RowMapper<?> newColumnRowMapper() {
            return (row, number) -> row.getString(1);
        }
    }

    public String lines(@Body List<Exchange> poll) {
        StringBuilder lines = new StringBuilder();
        poll.forEach(record -> lines.append(record.getMessage().getBody()).append('\n'));
        return lines.toString();
    }

    /** The payloads of Kafka Connect's envelopes, as SQL parameters. */
    public List<List<Object>> parameters(@Body List<Exchange> poll) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        for (Exchange record : poll) {
            JsonNode row = JSON.readTree((String) record.getMessage().getBody()).get("payload");
            rows.add(Arrays.asList(
                    row.get("id").longValue(),
                    row.get("account").longValue(),
                    LocalDateTime.ofInstant(Instant.ofEpochMilli(row.get("time").longValue()), ZoneOffset.UTC),
                    LocalDate.ofEpochDay(row.get("purchase").longValue()),
                    row.get("comment").textValue()));
        }
        return rows;
    }
}
