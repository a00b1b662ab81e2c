- route:
    from:
      uri: "kafka:{{topic}}?groupId={{group}}&autoOffsetReset=earliest&batching=true&maxPollRecords=5000&pollTimeoutMs=100&isolationLevel=read_committed&receiveBufferBytes=-1"
      steps:
        - bean: {beanType: dev.pannier.bench.KafkaBatches, method: parameters}
        - to: "sql:insert into purchases values (#,#,#,#,#) on conflict (id) do update set account=excluded.account, time=excluded.time, purchase=excluded.purchase, comment=excluded.comment?batch=true&parametersCount=5&dataSource=#database"
        - to: direct:commit
