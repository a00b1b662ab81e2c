package dev.pannier.topic;

/** How a row is written in a record's value. */
public enum RecordFormat {
    /** A JSON object, as on a line of a JSON Lines file. */
    JSON,
    /** Kafka Connect's envelope of {@code schema} and {@code payload}. */
    CONNECT_JSON,
    /** That envelope's payload alone, as Kafka Connect writes it with {@code schemas.enable=false}. */
    CONNECT_SCHEMALESS
}
