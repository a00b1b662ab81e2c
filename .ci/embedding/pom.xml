<?xml version="1.0" encoding="UTF-8"?>
<!-- Another Camel application, which has Pannier's components as a dependency and nothing else of it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.pannier</groupId>
  <artifactId>embedding</artifactId>
  <version>0</version>

  <dependencies>
    <dependency>
      <groupId>dev.pannier</groupId>
      <artifactId>pannier</artifactId>
      <version>0.1.0</version>
    </dependency>
  </dependencies>
</project>
