package dev.pannier.camel.stock;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Row;
import dev.pannier.run.Rows;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.camel.AsyncCallback;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.model.ChoiceDefinition;
import org.apache.camel.model.ConvertBodyDefinition;
import org.apache.camel.model.FilterDefinition;
import org.apache.camel.model.MarshalDefinition;
import org.apache.camel.model.UnmarshalDefinition;
import org.apache.camel.model.WhenDefinition;
import org.apache.camel.model.dataformat.CsvDataFormat;
import org.apache.camel.model.language.ExpressionDefinition;
import org.apache.camel.spi.InterceptStrategy;
import org.apache.camel.support.processor.DelegateAsyncProcessor;
import org.jspecify.annotations.Nullable;

/** Prepares the exchange ahead of the few stock steps that would otherwise misread rows or lose their column names. */
public final class StockSteps implements InterceptStrategy {
    /** The column names that an {@code unmarshal: csv} was given, which its lists do not carry. */
    static final String CSV_HEADER = "PannierCsvHeader";

    /** Set once a step has decompressed the body, whose name still ends as it did. */
    static final String UNPACKED = "PannierUnpacked";

    private static final Set<String> NEVER_SEE_THE_BODY = Set.of("header", "variable", "exchangeProperty", "constant");

    @Override
    public Processor wrapProcessorInInterceptors(
            CamelContext context, NamedNode step, Processor target, @Nullable Processor original) {
        if (conditions(step).anyMatch(StockSteps::looksAtTheBody)) {
            return before(target, exchange -> refuseRows(exchange, step.getShortName()));
        }
        return switch (step) {
            case MarshalDefinition marshal
            when marshal.getDataFormatType() instanceof CsvDataFormat -> before(target, StockSteps::printValues);
            case UnmarshalDefinition unmarshal
            when unmarshal.getDataFormatType() instanceof CsvDataFormat csv && csv.getHeader() != null -> {
                List<String> names = List.of(
                        context.resolvePropertyPlaceholders(csv.getHeader()).split("\\s*,\\s*"));
                yield before(target, exchange -> exchange.setProperty(CSV_HEADER, names));
            }
            case UnmarshalDefinition _ -> before(target, exchange -> exchange.setProperty(UNPACKED, true));
            case ConvertBodyDefinition convert
            when convert.getType().matches(".*(String|byte\\[])") -> before(target, StockSteps::readAsCsv);
            default -> target;
        };
    }

    private static Stream<ExpressionDefinition> conditions(NamedNode step) {
        if (step instanceof ChoiceDefinition choice) {
            return choice.getWhenClauses().stream().map(WhenDefinition::getExpression);
        }
        return step instanceof FilterDefinition filter ? Stream.of(filter.getExpression()) : Stream.empty();
    }

    /** A condition written in Java has no text, and is its author's business. */
    private static boolean looksAtTheBody(@Nullable ExpressionDefinition condition) {
        if (condition == null || condition.getExpression() == null || condition.getLanguage() == null) {
            return false;
        }
        return condition.getLanguage().equals("simple")
                ? condition.getExpression().matches("(?is).*\\{(in\\.)?(mandatory)?body.*")
                : !NEVER_SEE_THE_BODY.contains(condition.getLanguage());
    }

    private static void refuseRows(Exchange exchange, String step) {
        if (exchange.getMessage().getBody() instanceof Rows) {
            throw new ConfigurationException(
                    step + ": judges a whole exchange, and here that is every row of the run at"
                            + " once; to keep some of the rows, use rows:where with an SQL condition");
        }
    }

    /** Rows have no converter to text, because logging a message would then read them all. */
    private static void readAsCsv(Exchange exchange) throws IOException {
        if (exchange.getMessage().getBody() instanceof Rows rows) {
            exchange.getMessage().setBody(RowsConverters.csv(rows));
        }
    }

    /** camel-csv prints with toString, which gives exponents for decimals and an address for bytes. */
    private static void printValues(Exchange exchange) {
        Object body = exchange.getMessage().getBody();
        if (body instanceof Row row) {
            exchange.getMessage().setBody(printed(row));
        } else if (body instanceof Rows
                || (body instanceof List<?> list && !list.isEmpty() && list.getFirst() instanceof Row)) {
            Iterable<?> rows = (Iterable<?>) body;
            Iterable<Object> printed = () -> printed(rows);
            exchange.getMessage().setBody(printed);
        }
    }

    private static Iterator<Object> printed(Iterable<?> rows) {
        return StreamSupport.stream(rows.spliterator(), false)
                .<Object>map(item -> item instanceof Row row ? printed(row) : item)
                .iterator();
    }

    private static Map<String, @Nullable String> printed(Row row) {
        Map<String, @Nullable String> texts = new LinkedHashMap<>();
        row.forEach((name, value) -> texts.put(name, JavaValues.text(JavaValues.plain(value))));
        return texts;
    }

    private static Processor before(Processor target, Processor preparation) {
        return new DelegateAsyncProcessor(target) {
            @Override
            public boolean process(Exchange exchange, AsyncCallback callback) {
                try {
                    preparation.process(exchange);
                } catch (Exception e) {
                    exchange.setException(e);
                    callback.done(true);
                    return true;
                }
                return super.process(exchange, callback);
            }
        };
    }
}
