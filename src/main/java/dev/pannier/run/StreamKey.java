package dev.pannier.run;

import java.nio.charset.StandardCharsets;
import java.util.UUID;

/** Whose position it is: a route's, for one source going to one sink. */
public record StreamKey(String routeId, String source, String sink) {
    /** 32 hex digits that stand for the key in tables and topics. Stored, so the recipe must not change. */
    public String id() {
        byte[] parts = String.join("\0", routeId, source, sink).getBytes(StandardCharsets.UTF_8);
        return UUID.nameUUIDFromBytes(parts).toString().replace("-", "");
    }
}
