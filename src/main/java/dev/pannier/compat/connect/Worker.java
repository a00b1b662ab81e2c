package dev.pannier.compat.connect;

import dev.pannier.compat.Section;
import dev.pannier.compat.Translation;

/** A worker's settings, of which only the way to the brokers and the default converters matter here. */
final class Worker {
    private static final String KAFKA = "camel.component.kafka.";
    private static final String SECURITY = "(security\\.protocol|sasl\\..+|ssl\\..+)";
    private static final String OWN_BUSINESS =
            "(group\\.id|client\\.id|plugin\\..+|rest\\..+|listeners.*|admin\\..+|(offset|config|status)\\.(storage|flush)\\..+"
                    + "|config\\.providers.*|(key|value|header|internal\\.\\w+)\\.converter.*|connector\\.client\\.config\\.override\\.policy|exactly\\.once\\.source\\.support"
                    + "|topic\\.(creation|tracking)\\..+|.+\\.(timeout|interval|backoff)\\.ms)";

    private Worker() {}

    static void translate(Section worker, Translation translation) {
        translation.property(KAFKA + "brokers", worker.required("bootstrap.servers"), false);
        for (String key : worker.keys()) {
            String plain = key.replaceFirst("^(producer|consumer)\\.", "");
            if (plain.matches(SECURITY) && worker.has(key)) {
                String name = KAFKA
                        + plain.replace("ssl.endpoint.identification", "ssl.endpoint")
                                .replace('.', '-');
                String value = worker.required(key);
                if (!translation.properties().getOrDefault(name, value).equals(value)) {
                    throw worker.problem(
                            key, "differs between the worker's clients, and Pannier has one setting for all");
                }
                translation.property(name, value, plain.matches(".*(password|jaas\\.config|\\.key)"));
            } else if (key.matches(OWN_BUSINESS) || plain.matches(SECURITY) || Connector.isClientTuning(key)) {
                worker.tuning(key);
            }
        }
    }
}
