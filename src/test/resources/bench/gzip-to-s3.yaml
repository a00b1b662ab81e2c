# Files in parallel, each through a temporary file to one object. Rows are maps, which camel-csv marshals
# far faster than lists. Nothing is typed or checked, so this does less work than Pannier's route.
- route:
    from:
      uri: direct:job
      steps:
        - split:
            simple: "${variable.files}"
            parallelProcessing: true
            stopOnException: true
            steps:
              - setVariable: {name: name, simple: "${body.filename.replace('.gz','')}"}
              - setVariable: {name: source, simple: "${body}"}
              - setHeader: {name: CamelFileName, simple: "${variable.name}"}
              - setBody: {constant: "id,account,time,purchase,comment"}
              - to: "file:staging?fileExist=Append&appendChars=\\n"
              - setBody: {simple: "${variable.source.getInputStream()}"}
              - unmarshal: {gzipDeflater: {}}
              - unmarshal:
                  csv: {lazyLoad: true, useOrderedMaps: true, nullString: "NULL"}
              - split:
                  simple: "${collate(5000)}"
                  streaming: true
                  stopOnException: true
                  steps:
                    - marshal:
                        csv: {nullString: "NULL", recordSeparator: "\n"}
                    - to: "file:staging?fileExist=Append"
              - setBody: {simple: "staging/${variable.name}"}
              - convertBodyTo: {type: java.io.File}
              - setHeader: {name: CamelAwsS3Key, simple: "purchases/${date:now:yyyy-MM-dd}/${variable.name}"}
              - to: "aws2-s3:{{bucket}}?multiPartUpload=true&partSize=16777216"
