package dev.pannier.compat.embulk;

import dev.pannier.compat.Holes;
import dev.pannier.compat.Holes.Hole;
import dev.pannier.compat.Translation;
import dev.pannier.rows.ConfigurationException;
import java.time.ZoneId;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import liqp.Insertion;
import liqp.TemplateContext;
import liqp.TemplateParser;
import liqp.blocks.Block;
import liqp.filters.Filter;
import liqp.nodes.BlockNode;
import liqp.nodes.LNode;
import org.jspecify.annotations.Nullable;

/**
 * Makes Liquid leave the environment and the time as holes, for a conversion. A condition cannot wait, so it sees their
 * present values, and the user is told.
 */
final class Deferral {
    private final Map<String, String> variables;
    private final Translation translation;
    private final ZoneId zone;
    private final Holes holes;
    private final Map<String, String> tokens = lookUp(this::token);

    Deferral(Map<String, String> variables, ZoneId zone, Translation translation) {
        this.zone = zone;
        this.variables = variables;
        this.translation = translation;
        this.holes = translation.holes();
    }

    Map<String, String> environment() {
        return tokens;
    }

    TemplateParser adapt(TemplateParser parser) {
        TemplateParser.Builder builder = new TemplateParser.Builder(parser);
        parser.filters.values().forEach(filter -> builder.withFilter(new Deferring(filter)));
        Stream.of("if", "unless", "case").forEach(name -> builder.withBlock(new Deciding(parser.insertions.get(name))));
        return builder.build();
    }

    private String token(String name) {
        return holes.token(new Holes.Variable(name, null, variables.get(name)));
    }

    private static Map<String, String> lookUp(Function<String, @Nullable String> values) {
        return new AbstractMap<>() {
            @Override
            public @Nullable String get(Object name) {
                return values.apply(name.toString());
            }

            @Override
            public Set<Entry<String, String>> entrySet() {
                return Set.of();
            }
        };
    }

    private final class Deferring extends Filter {
        private final Filter filter;

        Deferring(Filter filter) {
            super(filter.name);
            this.filter = filter;
        }

        @Override
        public Object apply(Object value, TemplateContext context, Object... params) {
            String text = asString(value, context);
            String argument = params.length == 0 ? "" : asString(params[0], context);
            Hole hole = holes.exactly(text).orElse(null);
            boolean fixedArguments = holes.in(Arrays.toString(params)).isEmpty();
            if (name.equals("date") && Liquid.isNow(value) && fixedArguments) {
                return time(argument, 0, filter.apply(value, context, params));
            } else if (hole instanceof Holes.Time time && time.format().equals("%s") && fixedArguments) {
                if (name.equals("date")) {
                    return time(argument, time.shift(), filter.apply(time.present(), context, params));
                } else if (name.matches("plus|minus") && argument.matches("-?\\d{1,12}")) {
                    long shift = time.shift() + Long.parseLong(argument) * (name.equals("plus") ? 1 : -1);
                    return time("%s", shift, filter.apply(time.present(), context, params));
                }
            } else if (hole instanceof Holes.Variable variable && name.equals("default") && fixedArguments) {
                String present =
                        variable.present() == null || variable.present().isEmpty() ? argument : variable.present();
                return holes.token(new Holes.Variable(variable.name(), argument, present));
            }
            if (!name.matches("append|prepend") && (!holes.in(text).isEmpty() || !fixedArguments)) {
                Hole first = holes.in(text + Arrays.toString(params)).getFirst();
                throw new ConfigurationException("a route cannot apply the filter " + name + " to " + describe(first)
                        + ". Pass the finished value in a variable of its own, or keep running this file as it is");
            }
            return filter.apply(value, context, params);
        }

        private String time(String format, long shift, Object present) {
            return holes.token(new Holes.Time(format, shift, zone, present.toString()));
        }
    }

    private static String describe(Hole hole) {
        return hole instanceof Holes.Variable variable ? "env." + variable.name() : "the time";
    }

    private final class Deciding extends Block {
        private final Insertion block;

        Deciding(Insertion block) {
            super(block.name);
            this.block = block;
        }

        @Override
        public Object render(TemplateContext context, LNode... nodes) {
            LNode[] seeing = Stream.of(nodes)
                    .<LNode>map(node -> node instanceof BlockNode ? node : outer -> node.render(new Present(outer)))
                    .toArray(LNode[]::new);
            return block.render(context, seeing);
        }
    }

    private final class Present extends TemplateContext {
        Present(TemplateContext outer) {
            super(outer);
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public @Nullable Object get(String key) {
            Object value = super.get(key);
            if (value == tokens) {
                return lookUp(name -> present(token(name)));
            }
            return value instanceof String text ? present(text) : value;
        }

        private @Nullable String present(String text) {
            holes.in(text)
                    .forEach(hole -> translation.warn("a condition depends on " + describe(hole)
                            + "; the route has only the branch that is taken now"));
            Optional<Hole> whole = holes.exactly(text);
            return whole.isPresent() ? whole.get().present() : holes.present(text);
        }
    }
}
