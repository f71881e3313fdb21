<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.bitsieve</groupId>
  <artifactId>bitsieve-parent</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>

  <name>Bitsieve</name>
  <description>Answers "is this key in that huge set?" from a few bits a key.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <modules>
    <module>core</module>
    <module>input</module>
    <module>parquet</module>
    <module>testing</module>
    <module>formats</module>
    <module>redis</module>
    <module>server</module>
    <module>cli</module>
    <module>spark</module>
    <module>spark/spark3</module>
    <module>spark/spark4</module>
    <module>crawl</module>
    <module>micrometer</module>
    <module>mysql</module>
    <module>spring</module>
    <module>spring/boot4</module>
    <module>guard-tests</module>
    <module>examples/crawl</module>
    <module>examples/guard</module>
    <module>examples/spam</module>
    <module>examples/spark</module>
    <module>examples/spring</module>
    <module>benchmarks</module>
    <module>benchmarks/spark</module>
  </modules>

  <properties>
    <!-- Most suites end before the optimizing compiler could pay for the core that it takes. -->
    <test.compiler>-XX:TieredStopAtLevel=1</test.compiler>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-12-31T00:00:00Z</project.build.outputTimestamp>
    <!-- Public test files lie beside the checkout; suites that need them skip when they are missing. -->
    <bitsieve.data>${maven.multiModuleProjectDirectory}/../shared/data</bitsieve.data>
    <!-- Error Prone does not know @hidden; Javadoc checks the tags instead. -->
    <errorprone>-Xplugin:ErrorProne -Xep:InvalidBlockTag:OFF -XepDisableWarningsInGeneratedCode -XepExcludedPaths:.*/generated-sources/.*</errorprone>
    <module.name/>
    <javadoc.legacy>true</javadoc.legacy>
    <maven.install.skip>false</maven.install.skip>
    <guava.version>33.8.0-jre</guava.version>
    <spark.version>4.1.4</spark.version>
    <boot3.version>3.5.16</boot3.version>
    <boot4.version>4.2.0</boot4.version>
    <brotli.version>1.24.0</brotli.version>
    <duckdb.version>2.0.0.1</duckdb.version>
    <jmh.version>1.37</jmh.version>
    <!-- The newest release that runs on Java 17. -->
    <formatter.version>1.28.0</formatter.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <executions>
            <execution>
              <id>default-testCompile</id>
              <configuration>
                <useModulePath>false</useModulePath>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.6</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <argLine>-Xmx2g ${test.compiler}</argLine>
            <systemPropertyVariables>
              <bitsieve.data>${bitsieve.data}</bitsieve.data>
              <bitsieve.root>${maven.multiModuleProjectDirectory}</bitsieve.root>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <archive>
              <manifestEntries>
                <!-- Names a library whose dependencies rule out a module-info. -->
                <Automatic-Module-Name>${module.name}</Automatic-Module-Name>
              </manifestEntries>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
          <executions>
            <execution>
              <!-- For the modules that scripts run. -->
              <id>classpath</id>
              <phase>package</phase>
              <goals>
                <goal>build-classpath</goal>
              </goals>
              <configuration>
                <includeScope>runtime</includeScope>
                <outputFile>${project.build.directory}/classpath</outputFile>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <includes>
                <include>src/**/*.java</include>
              </includes>
              <googleJavaFormat>
                <version>${formatter.version}</version>
              </googleJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <!-- For the libraries. After "package", so that the launcher's build does without them. -->
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.4.0</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
            <configuration>
              <skipSource>${maven.install.skip}</skipSource>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <skip>${maven.install.skip}</skip>
              <doclint>all,-missing</doclint>
              <quiet>true</quiet>
              <show>public</show>
              <detectOfflineLinks>false</detectOfflineLinks>
              <legacyMode>${javadoc.legacy}</legacyMode>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>java25</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <properties>
        <!-- The oldest release that runs on Java 25, so that it formats as the one for Java 17 does. -->
        <formatter.version>1.30.0</formatter.version>
      </properties>
    </profile>
    <profile>
      <!-- jcstress on the concurrent paths; run by scripts/stress. -->
      <id>stress</id>
      <modules>
        <module>stress</module>
      </modules>
    </profile>
    <profile>
      <!-- Jazzer on the readers of files; run by scripts/fuzz. -->
      <id>fuzz</id>
      <modules>
        <module>fuzz</module>
      </modules>
    </profile>
    <profile>
      <!-- The formatter and Error Prone on all code, NullAway on the source. Off by default so that
           the launcher's first build fetches only what the program needs. -->
      <id>lint</id>
      <properties>
        <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-Xlint:all,-processing,-serial,-module,-path,-classfile,-try,-options</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <!-- The newest release that runs on Java 17. -->
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=org.bitsieve</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=org.bitsieve</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
