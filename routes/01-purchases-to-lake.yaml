# Gzipped CSV files, typed and filtered, to dated files in a folder or an S3 bucket.
- route:
    id: purchases-to-lake
    from:
      uri: "files:{{data:data}}/purchases/sample_*.csv.gz"
      parameters:
        columns: "id long, account long, time timestamp, purchase date 'yyyyMMdd', comment string"
        nullString: "NULL"
      steps:
        - to:
            uri: rows:where
            parameters:
              sql: "account >= 20000"
        - to:
            uri: "files:{{lake:out/lake}}/purchases/{run:yyyy-MM-dd}/{part}.csv"
