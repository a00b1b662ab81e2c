package dev.pannier.camel;

import dev.pannier.run.Extent;
import dev.pannier.run.LoadReport;
import dev.pannier.run.Rows;
import dev.pannier.run.Sink;
import java.util.Optional;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultProducer;

/** A {@code to:}. A step wraps the body; a sink lands it, leaves it for the next sink, and sets the counts as headers. */
final class RowsProducer extends DefaultProducer {
    private final PannierEndpoint endpoint;

    RowsProducer(PannierEndpoint endpoint) {
        super(endpoint);
        this.endpoint = endpoint;
    }

    @Override
    public void process(Exchange exchange) {
        boolean inRun = RunScope.of(exchange).isPresent();
        RunScope scope = RunScope.require(Pannier.of(endpoint.getCamelContext()), exchange);
        try {
            send(scope.rowsIn(exchange, endpoint), exchange);
        } catch (RuntimeException e) {
            exchange.setException(e);
        }
        if (!inRun) {
            scope.end(Optional.ofNullable(exchange.getException()));
        }
    }

    private void send(Rows rows, Exchange exchange) {
        Message message = exchange.getMessage();
        if (endpoint.target() instanceof PannierEndpoint.Passing passing) {
            message.setBody(rows.then(passing.step()));
            return;
        }
        Sink sink = ((PannierEndpoint.Landing) endpoint.target()).sink();
        if (exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX) != null) {
            sink.refusePartial(Extent.PIECE, "split");
        }
        message.setHeader("PannierRunId", rows.run().run().id());
        LoadReport report = rows.writeTo(sink);
        message.removeHeaders("Pannier*", "PannierRunId");
        report.counts().forEach((count, value) -> {
            String label = count.label();
            message.setHeader("Pannier" + Character.toUpperCase(label.charAt(0)) + label.substring(1), value);
        });
        message.setHeader("PannierOutputs", report.outputs());
    }
}
