package dev.pannier.transform.sql;

import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Hashes of a value's text, or of its bytes, in lower-case hexadecimal. */
final class Hashes {
    private static final byte[] DIGITS = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);
    private static final String HMAC = "HmacSHA256";

    /** Hashes one range of bytes after another, on one thread. */
    @FunctionalInterface
    private interface Hasher {
        byte[] hash(byte[] bytes, int from, int length);
    }

    @FunctionalInterface
    private interface Algorithm {
        Hasher start() throws GeneralSecurityException;
    }

    private Hashes() {}

    static Term digest(String algorithm, Term value, Types types) {
        return hash(value, types, () -> {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            return (bytes, from, length) -> {
                digest.update(bytes, from, length);
                return digest.digest();
            };
        });
    }

    static Term keyed(Term value, Term key, Types types) {
        byte[] secret = key.fixedText("the key of hmac_sha256").getBytes(StandardCharsets.UTF_8);
        if (secret.length == 0) {
            throw new ConfigurationException("the key of hmac_sha256 is empty");
        }
        return hash(value, types, () -> {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(secret, HMAC));
            return (bytes, from, length) -> {
                mac.update(bytes, from, length);
                return mac.doFinal();
            };
        });
    }

    private static Term hash(Term value, Types types, Algorithm algorithm) {
        Term input = value.kind() == ColumnType.Kind.BYTES ? value : types.text(value);
        return Term.of(ColumnType.STRING, List.of(input), scope -> {
            BytesVector values = (BytesVector) input.evaluate(scope);
            BytesVector out = new BytesVector(ColumnType.STRING, scope.size(), scope.size() * 64);
            Hasher hasher = start(algorithm);
            for (int row = 0; row < scope.size(); row++) {
                if (scope.skips(row) || values.isNull(row)) {
                    out.addNull();
                } else {
                    writeHex(
                            hasher.hash(values.array(), values.start(row), values.end(row) - values.start(row)),
                            out.nextValue());
                    out.endValue();
                }
            }
            return out;
        });
    }

    private static void writeHex(byte[] hash, ByteBuilder out) {
        byte[] target = out.reserve(hash.length * 2);
        int at = out.length();
        for (byte next : hash) {
            target[at++] = DIGITS[(next >> 4) & 0xF];
            target[at++] = DIGITS[next & 0xF];
        }
        out.setLength(at);
    }

    private static Hasher start(Algorithm algorithm) {
        try {
            return algorithm.start();
        } catch (GeneralSecurityException e) {
            throw new PannierException("this Java runtime cannot compute the hash: " + e.getMessage(), e);
        }
    }
}
