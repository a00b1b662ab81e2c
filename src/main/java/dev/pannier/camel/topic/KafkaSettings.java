package dev.pannier.camel.topic;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Secrets;
import dev.pannier.topic.ClientSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.camel.CamelContext;
import org.apache.camel.component.kafka.KafkaComponent;
import org.apache.camel.component.kafka.KafkaConfiguration;

/** Reads brokers, security and tuning from camel-kafka's configuration, which is the only place for them. */
final class KafkaSettings {
    private KafkaSettings() {}

    static ClientSettings of(CamelContext context, Duration timeout) {
        KafkaComponent component = context.getComponent("kafka", KafkaComponent.class);
        KafkaConfiguration configured = component.getConfiguration().copy();
        String brokers = configured.getBrokers();
        if (brokers == null || brokers.isBlank()) {
            throw new ConfigurationException(
                    "topic: needs brokers; set camel.component.kafka.brokers=HOST:9092 in application.properties");
        }
        if (configured.getSslContextParameters() == null) {
            configured.setSslContextParameters(component.retrieveGlobalSslContextParameters());
        }
        KafkaConfiguration defaults = new KafkaConfiguration();
        return new ClientSettings(
                changed(configured.createProducerProperties(), defaults.createProducerProperties(), brokers),
                changed(configured.createConsumerProperties(), defaults.createConsumerProperties(), brokers),
                timeout);
    }

    /** Camel's defaults suit single messages, so only what the user changed overrides Pannier's tuning. */
    private static Map<String, Object> changed(Properties configured, Properties defaults, String brokers) {
        Map<String, Object> changed = new HashMap<>();
        configured.forEach((name, value) -> {
            if (!value.equals(defaults.get(name))) {
                changed.put(name.toString(), value);
            }
            if (name.toString().endsWith(".password")) {
                Secrets.register(value.toString());
            } else if (name.equals("sasl.jaas.config")) {
                Secrets.registerWithin(value.toString().replace("\"", ""));
            }
        });
        changed.put("bootstrap.servers", brokers);
        return changed;
    }
}
