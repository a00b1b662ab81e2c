# The records are copied as they are, a poll at a time, without being parsed.
- route:
    from:
      uri: "kafka:{{topic}}?groupId={{group}}&autoOffsetReset=earliest&batching=true&maxPollRecords=5000&pollTimeoutMs=100&isolationLevel=read_committed&receiveBufferBytes=-1"
      steps:
        - bean: {beanType: dev.pannier.bench.KafkaBatches, method: lines}
        - to: "file:out?fileName=purchases.jsonl&fileExist=Append"
