# A stock quartz: clock and a stock sql: query, into a dated file.
- beans:
    - name: warehouse
      type: org.springframework.jdbc.datasource.DriverManagerDataSource
      properties:
        url: "{{warehouse.url:jdbc:sqlite:out/warehouse.db}}"
        username: "{{?camel.component.table.user}}"
        password: "{{?camel.component.table.password}}"
- route:
    id: daily-totals-with-sql
    from:
      uri: quartz:daily-totals
      parameters:
        cron: "0 30 2 * * ?"
        trigger.timeZone: UTC
      steps:
        - to:
            uri: "sql:select account, count(*) as purchases from purchases group by account order by account"
            parameters:
              dataSource: "#warehouse"
              outputType: StreamList
        - to:
            uri: "files:{{lake:out/lake}}/totals/{run:yyyy-MM-dd}.jsonl"
            parameters:
              ifExists: replace
