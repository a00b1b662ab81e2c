# Files in parallel, each through a temporary file into a multipart upload. Values stay text, and rows are maps, which
# camel-csv marshals far faster than lists.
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
              - setHeader: {name: CamelFileName, simple: "${variable.name}"}
              - setVariable: {name: input, simple: "${body}"}
              - setBody: {constant: "id,account,time,purchase,comment"}
              - to: "file:parts?fileExist=Append&appendChars=\\n"
              - setBody: {simple: "${variable.input.getInputStream()}"}
              - unmarshal: {gzipDeflater: {}}
              - unmarshal:
                  csv: {lazyLoad: true, useOrderedMaps: true, nullString: "NULL"}
              - split:
                  simple: "${collate(5000)}"
                  streaming: true
                  stopOnException: true
                  steps:
                    - marshal:
                        csv: {nullString: "", recordSeparator: "\n"}
                    - to: "file:parts?fileExist=Append"
              - bean: {ref: resources, method: "getResource('file:parts/${variable.name}')"}
              - setBody: {simple: "${body.getFile()}"}
              - setHeader: {name: CamelAwsS3Key, simple: "out/${variable.name}"}
              - to: "aws2-s3:{{bucket}}?multiPartUpload=true&partSize=16777216"
