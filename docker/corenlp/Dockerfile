# CoreNLP has no official image, so this one is made from its Maven coordinates.
FROM maven:3.9-eclipse-temurin-17 AS jars
COPY pom.xml .
RUN mvn --batch-mode --quiet dependency:copy-dependencies -DoutputDirectory=/jars

FROM eclipse-temurin:17-jdk
COPY --from=jars /jars /opt/corenlp/jars
COPY Serve.java serve server.properties /opt/corenlp/
USER nobody
ENV CORENLP_HOST=0.0.0.0
EXPOSE 9000
CMD ["sh", "/opt/corenlp/serve", "/opt/corenlp/jars"]
