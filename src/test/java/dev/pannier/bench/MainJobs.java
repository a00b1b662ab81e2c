package dev.pannier.bench;

import java.util.List;

/** The two jobs that Pannier exists for. */
final class MainJobs implements Jobs {
    private static final String UPSERT = """
            - route:
                id: upsert
                from:
                  uri: "files:{{in}}/*.csv"
                  parameters: {columns: "%s", nullString: "NULL"}
                  steps:
                    - to:
                        uri: table:purchases
                        parameters: {url: "{{url}}", mode: upsert}
            """.formatted(Purchases.COLUMNS);

    @Override
    public List<Job> jobs(Bench bench) {
        return List.of(new Job("postgres-upsert-tenth", () -> upsert(bench)));
    }

    private static List<Contender> upsert(Bench bench) throws Exception {
        PurchasesTable table = PurchasesTable.create(bench);
        String in = "in=" + bench.purchases(Purchases.Version.TENTH_CHANGED).folder();
        String url = "url=" + table.url();
        Contender.Action prepare = () -> {
            bench.clearWork();
            table.fill(bench.purchases(Purchases.Version.BASE));
        };
        List<String> stock = List.of("once.yaml", "postgres.yaml", "csv-to-upsert.yaml");
        return List.of(
                new Contender("Pannier", prepare, () -> bench.pannier(UPSERT, in, url), table::fingerprint),
                new Contender("stock Camel", prepare, () -> bench.stockCamel(stock, in, url), table::fingerprint));
    }
}
