# Build the archive first, with mvn package.
FROM eclipse-temurin:17-jre
COPY target/lakeviews-*.tar.gz /tmp/lakeviews.tar.gz
RUN mkdir /opt/lakeviews && tar -xzf /tmp/lakeviews.tar.gz -C /opt/lakeviews --strip-components 1

FROM eclipse-temurin:17-jre
RUN useradd --system --uid 10001 lakeviews && install -d -o lakeviews /var/lib/lakeviews /lake
COPY --from=0 /opt/lakeviews /opt/lakeviews
USER 10001
ENV PATH=/opt/lakeviews/bin:$PATH \
    MLV_HOME=/var/lib/lakeviews \
    MLV_JAVA_OPTS=-XX:MaxRAMPercentage=70 \
    QUARKUS_HTTP_HOST=0.0.0.0
EXPOSE 8080
ENTRYPOINT ["mlv"]
CMD ["serve"]
