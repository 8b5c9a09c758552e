<?xml version="1.0" encoding="UTF-8"?>
<!-- Names DBpedia Spotlight's jars, for `make spotlight`. Nothing is built. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>hyperred</groupId>
  <artifactId>spotlight-server</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <!-- Some of their own dependencies are not on Maven Central, so those that the server needs are named below. -->
    <dependency>
      <groupId>org.dbpedia.spotlight</groupId><artifactId>core</artifactId><version>1.1</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency>
      <groupId>org.dbpedia.spotlight</groupId><artifactId>rest</artifactId><version>1.1</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency>
      <groupId>org.dbpedia.extraction</groupId><artifactId>core</artifactId><version>3.9</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>

    <!-- To spot and disambiguate -->
    <dependency>
      <groupId>org.scala-lang</groupId><artifactId>scala-library</artifactId><version>2.10.5</version>
    </dependency>
    <dependency>
      <groupId>org.scalanlp</groupId><artifactId>breeze_2.10</artifactId><version>0.10</version>
    </dependency>
    <dependency>
      <groupId>com.typesafe.akka</groupId><artifactId>akka-actor_2.10</artifactId><version>2.3.4</version>
    </dependency>
    <dependency>
      <groupId>com.esotericsoftware.kryo</groupId><artifactId>kryo</artifactId><version>2.20</version>
    </dependency>
    <dependency>
      <groupId>it.unimi.dsi</groupId><artifactId>fastutil</artifactId><version>6.3</version>
    </dependency>
    <dependency>
      <groupId>org.apache.lucene</groupId><artifactId>lucene-analyzers-common</artifactId><version>6.5.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.opennlp</groupId><artifactId>opennlp-tools</artifactId><version>1.5.3</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId><artifactId>commons-math</artifactId><version>2.2</version>
    </dependency>
    <dependency>
      <groupId>commons-lang</groupId><artifactId>commons-lang</artifactId><version>2.5</version>
    </dependency>
    <dependency>
      <groupId>commons-httpclient</groupId><artifactId>commons-httpclient</artifactId><version>3.1</version>
    </dependency>

    <!-- To serve -->
    <dependency>
      <groupId>com.sun.grizzly</groupId><artifactId>grizzly-servlet-webserver</artifactId><version>1.9.48</version>
    </dependency>
    <dependency>
      <groupId>com.sun.jersey</groupId><artifactId>jersey-bundle</artifactId><version>1.19.3</version>
    </dependency>
    <dependency>
      <groupId>javax.xml.bind</groupId><artifactId>jaxb-api</artifactId><version>2.3.1</version>
    </dependency>
    <dependency>
      <groupId>de.l3s.boilerpipe</groupId><artifactId>boilerpipe</artifactId><version>1.1.0</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId><artifactId>gson</artifactId><version>2.8.1</version>
    </dependency>
    <dependency>
      <groupId>net.sf.json-lib</groupId><artifactId>json-lib</artifactId><version>2.4</version>
      <classifier>jdk15</classifier>
    </dependency>
    <dependency>
      <groupId>org.codehaus.jettison</groupId><artifactId>jettison</artifactId><version>1.3</version>
    </dependency>
    <dependency>
      <groupId>org.json</groupId><artifactId>json</artifactId><version>20090211</version>
    </dependency>
    <dependency>
      <groupId>xom</groupId><artifactId>xom</artifactId><version>1.2.5</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.25</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId><artifactId>log4j-over-slf4j</artifactId><version>1.7.25</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
      </plugin>
    </plugins>
  </build>
</project>
