# Plain Camel in front of the table writer: stock file: and unmarshal: csv, then a filter.
- route:
    id: accounts-with-stock-camel
    from:
      uri: "file:{{data:data}}"
      parameters:
        fileName: accounts.csv
        noop: true
        charset: UTF-8
      steps:
        - unmarshal:
            csv:
              useOrderedMaps: true
              lazyLoad: true
        - to:
            uri: rows:where
            parameters:
              sql: "status = 'active'"
        - to:
            uri: table:accounts
            parameters:
              url: "{{warehouse.url:jdbc:sqlite:out/warehouse.db}}"
              mode: truncate
              keys: account
              create: true
