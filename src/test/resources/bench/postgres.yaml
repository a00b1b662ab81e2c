# One connection without auto-commit: a job is one transaction, ended by direct:commit.
- beans:
    - name: database
      type: org.springframework.jdbc.datasource.SingleConnectionDataSource
      properties:
        url: "{{url}}&stringtype=unspecified&reWriteBatchedInserts=true"
        suppressClose: true
        autoCommit: false
- route:
    from:
      uri: direct:commit
      steps:
        - setBody: {constant: ""}
        - to: "sql:commit?dataSource=#database"
