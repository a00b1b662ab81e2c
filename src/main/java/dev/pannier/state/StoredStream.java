package dev.pannier.state;

import dev.pannier.run.Mark;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One stream's rows, within a session. */
record StoredStream(Session session, String id) {
    /** Makes every other change to the stream wait for the end of this transaction. */
    StoredStream lock() throws SQLException {
        session.update("update pannier_streams set rewinds = rewinds where stream = ?", id);
        return this;
    }

    Map<String, Mark> marks() throws SQLException {
        return toMap(session.query(
                "select slot, commits, attempt, read_to from pannier_marks where stream = ?",
                row -> Map.entry(row.getString(1), new Mark(row.getLong(2), row.getString(3), row.getString(4))),
                id));
    }

    void setMark(String slot, Mark mark) throws SQLException {
        session.update("delete from pannier_marks where stream = ? and slot = ?", id, slot);
        session.update(
                "insert into pannier_marks values (?, ?, ?, ?, ?)",
                id,
                slot,
                mark.sequence(),
                mark.attemptId(),
                mark.position());
    }

    void clearLedger() throws SQLException {
        session.update("delete from pannier_ledger where stream = ?", id);
    }

    /** Counting rewinds lets a commit tell whether it started from this one, and so may end it. */
    void rewind(Map<String, String> positions) throws SQLException {
        String lines = positions.entrySet().stream()
                .map(slot -> encode(slot.getKey()) + "=" + encode(slot.getValue()))
                .collect(Collectors.joining("\n"));
        session.update("update pannier_streams set rewinds = rewinds + 1, rewind_to = ? where stream = ?", lines, id);
    }

    /** Reads the column {@code rewind_to}. */
    static Optional<Map<String, String>> rewindIn(@Nullable String lines) {
        return Optional.ofNullable(lines)
                .map(text -> toMap(text.lines()
                        .map(line -> line.split("=", 2))
                        .map(pair -> Map.entry(decode(pair[0]), decode(pair[1])))
                        .toList()));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    private static String decode(String text) {
        return URLDecoder.decode(text, StandardCharsets.UTF_8);
    }

    private static <T> Map<String, T> toMap(List<Map.Entry<String, T>> entries) {
        return entries.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
