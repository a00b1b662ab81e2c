# PostgreSQL writes the JSON, and each group of rows goes to the producer as one list.
- beans:
    - name: database
      type: org.springframework.jdbc.datasource.SingleConnectionDataSource
      properties:
        url: "{{url}}&defaultRowFetchSize=10000"
        suppressClose: true
        autoCommit: false
    - {name: text, type: "dev.pannier.bench.KafkaBatches$FirstColumn"}
- route:
    from:
      uri: timer:once?repeatCount=1&delay=0
      steps:
        - to: "sql:select * from records?outputType=StreamList&rowMapperFactory=#text&dataSource=#database"
        - split:
            simple: "${collate(10000)}"
            streaming: true
            stopOnException: true
            steps:
              - to: "kafka:{{topic}}?producerBatchSize=262144&lingerMs=5&recordMetadata=false"
