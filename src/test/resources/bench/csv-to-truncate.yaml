- route:
    from:
      uri: direct:job
      steps:
        - to: "sql:truncate table purchases?dataSource=#database"
        - split:
            simple: "${variable.files}"
            stopOnException: true
            steps:
              - setBody: {simple: "${body.getInputStream()}"}
              - unmarshal:
                  csv: {lazyLoad: true, header: "id,account,time,purchase,comment", skipHeaderRecord: true, nullString: "NULL"}
              - split:
                  simple: "${collate(5000)}"
                  streaming: true
                  stopOnException: true
                  steps:
                    - to: "sql:insert into purchases values (#,#,#,#,#)?batch=true&parametersCount=5&dataSource=#database"
        - to: direct:commit
