<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.bitsieve</groupId>
    <artifactId>bitsieve-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>bitsieve-input</artifactId>
  <description>Keys out of users' files.</description>

  <dependencies>
    <dependency>
      <groupId>org.bitsieve</groupId>
      <artifactId>bitsieve-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
