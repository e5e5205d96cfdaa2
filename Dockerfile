FROM eclipse-temurin:17-jdk AS build
WORKDIR /source
COPY . .
RUN ./mvnw --batch-mode --no-transfer-progress -Dquick -Dmaven.test.skip -Parchive package \
 && mkdir /opt/tidemark \
 && tar -xzf target/tidemark-*.tar.gz -C /opt/tidemark --strip-components=1

FROM eclipse-temurin:17-jre
RUN useradd --uid 10001 --create-home --home-dir /var/lib/tidemark tidemark
COPY --from=build /opt/tidemark /opt/tidemark
USER 10001
ENV QUARKUS_HTTP_HOST=0.0.0.0
ENV TIDEMARK_DATA_DIR=/var/lib/tidemark/data
ENV JAVA_OPTS=-XX:MaxRAMPercentage=50
EXPOSE 8080
ENTRYPOINT ["/opt/tidemark/bin/tidemark"]
