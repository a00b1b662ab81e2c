# Stock Camel cannot run once and exit with the outcome, so this halts the JVM.
- beans:
    - {name: jvm, type: java.lang.Runtime, factoryMethod: getRuntime}
    - {name: resources, type: org.springframework.core.io.support.PathMatchingResourcePatternResolver}
- route:
    from:
      uri: timer:once?repeatCount=1&delay=0
      steps:
        - doTry:
            steps:
              - setVariable: {name: files, method: {ref: resources, method: "getResources('file:{{in:none}}/*')"}}
              - to: direct:job
              - bean: {ref: jvm, method: halt(0)}
            doCatch:
              - exception: [java.lang.Throwable]
                steps:
                  - log: {loggingLevel: ERROR, message: "${exception.stacktrace}"}
                  - bean: {ref: jvm, method: halt(1)}
