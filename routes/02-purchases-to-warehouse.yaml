# The same files into a table, by upsert, in one transaction.
- route:
    id: purchases-to-warehouse
    from:
      uri: "files:{{data:data}}/purchases/sample_*.csv.gz"
      parameters:
        columns: "id long, account long, time timestamp, purchase date 'yyyyMMdd', comment string"
        nullString: "NULL"
      steps:
        - to:
            uri: table:purchases
            parameters:
              url: "{{warehouse.url:jdbc:sqlite:out/warehouse.db}}"
              mode: upsert
              keys: id
              create: true
