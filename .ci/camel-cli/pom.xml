<?xml version="1.0" encoding="UTF-8"?>
<!-- The class path of the Camel CLI; see `install`. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.pannier</groupId>
  <artifactId>camel-cli</artifactId>
  <version>0</version>

  <properties>
    <cli.version>4.17.0</cli.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-jbang-core</artifactId>
      <version>${cli.version}</version>
    </dependency>
  </dependencies>
</project>
