<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.bitsieve</groupId>
    <artifactId>bitsieve-parent</artifactId>
    <version>0.3.0</version>
  </parent>
  <artifactId>bitsieve-redis</artifactId>
  <description>A Bloom filter shared through Redis, Sentinel or Redis Cluster.</description>

  <properties>
    <module.name>org.bitsieve.redis</module.name>
    <javadoc.legacy>false</javadoc.legacy>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.bitsieve</groupId>
      <artifactId>bitsieve-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
      <version>7.9.0.RELEASE</version>
    </dependency>
    <dependency>
      <groupId>org.bitsieve</groupId>
      <artifactId>bitsieve-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- These suites mostly wait for timers and servers. -->
          <forkCount>2</forkCount>
        </configuration>
        <executions>
          <execution>
            <!-- The oldest Lettuce that the manual names, which Spring Boot 3.4 brings. -->
            <id>oldest-lettuce</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>oldest-lettuce</groups>
              <reportNameSuffix>oldest-lettuce</reportNameSuffix>
              <classpathDependencyExcludes>io.lettuce:lettuce-core,io.netty:*,io.projectreactor:*</classpathDependencyExcludes>
              <additionalClasspathDependencies>
                <additionalClasspathDependency>
                  <groupId>io.lettuce</groupId>
                  <artifactId>lettuce-core</artifactId>
                  <version>6.4.2.RELEASE</version>
                </additionalClasspathDependency>
              </additionalClasspathDependencies>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
