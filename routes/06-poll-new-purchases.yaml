# Every five minutes, the rows that are new in the table of route 02, each exactly once.
- route:
    id: poll-new-purchases
    from:
      uri: table:purchases
      parameters:
        url: "{{warehouse.url:jdbc:sqlite:out/warehouse.db}}"
        every: 5m
        read: new
        cursor: id
      steps:
        - to:
            uri: "files:{{lake:out/lake}}/new-purchases/{part}.jsonl"
