package dev.pannier.compat;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** One endpoint of a translated route. */
public record Address(String uri, Map<String, String> options) {
    public Address(String uri) {
        this(uri, new LinkedHashMap<>());
    }

    public Address with(String option, Object value) {
        options.put(option, value.toString());
        return this;
    }

    public Address withAny(String option, Optional<?> value) {
        value.ifPresent(present -> with(option, present));
        return this;
    }

    /** Leaves out an option whose value is its default, to keep the route short. */
    public Address withUnless(String option, Object value, Object usual) {
        return value.toString().equals(usual.toString()) ? this : with(option, value);
    }
}
