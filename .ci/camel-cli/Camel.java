import org.apache.camel.dsl.jbang.core.commands.CamelJBangMain;

/** The entry point that JBang would supply. */
final class Camel {
    public static void main(String[] args) {
        CamelJBangMain.run(args);
    }
}
