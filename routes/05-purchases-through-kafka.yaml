# A table polled into a topic, and the topic into files by hour. Both routes load only when brokers are configured.
- route:
    id: purchases-to-topic
    precondition: "'{{camel.component.kafka.brokers:}}' != ''"
    from:
      uri: table:purchases
      parameters:
        url: "{{warehouse.url:jdbc:sqlite:out/warehouse.db}}"
        every: 5m
        read: new
        cursor: id
      steps:
        - to:
            uri: topic:purchases
            parameters: {key: id, partitions: 3, retention: 2h}

- route:
    id: topic-to-hourly-files
    precondition: "'{{camel.component.kafka.brokers:}}' != ''"
    from:
      uri: topic:purchases
      parameters:
        flushEvery: 5m
        columns: "id long, account long, time timestamp, purchase date, comment string"
      steps:
        - to: "files:{{lake:out/lake}}/hourly/{column:time:yyyy-MM-dd/HH}/{part}.jsonl"
