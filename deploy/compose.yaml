# Needs MLV_TOKEN, MLV_READ_TOKEN, DATABASE_PASSWORD and GRAFANA_PASSWORD; see docs/operations.md.
x-service: &service
  image: lakeviews
  build: .
  restart: unless-stopped
  depends_on:
    kafka: {condition: service_healthy}
    postgres: {condition: service_healthy}
  environment:
    MLV_SERVER_LAKE: /lake
    MLV_SERVER_TOKEN: ${MLV_TOKEN:?set MLV_TOKEN}
    MLV_SERVER_READ_TOKEN: ${MLV_READ_TOKEN:?set MLV_READ_TOKEN}
    MLV_SERVER_DATABASE_URL: jdbc:postgresql://postgres/lakeviews
    MLV_SERVER_DATABASE_USER: lakeviews
    MLV_SERVER_DATABASE_PASSWORD: ${DATABASE_PASSWORD:?set DATABASE_PASSWORD}
    KAFKA_BOOTSTRAP_SERVERS: kafka:9092
  volumes: ["lake:/lake"]
  networks: [default, internal]

services:
  catalog:
    <<: *service
    command: serve --service catalog
    ports: ["127.0.0.1:8080:8080"]
  worker:
    <<: *service
    command: serve --service worker
    mem_limit: 6g
  detector:
    <<: *service
    command: serve --service detector
  reporter:
    <<: *service
    command: serve --service reporter
    ports: ["127.0.0.1:8083:8080"]

  # It asks for no password, so only the containers on its network may reach it.
  kafka:
    image: apache/kafka:4.1.2
    restart: unless-stopped
    networks: [internal]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_MESSAGE_MAX_BYTES: 8388608
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: /opt/kafka/bin/kafka-topics.sh --bootstrap-server localhost:9092 --list
      interval: 15s
      retries: 10
  postgres:
    image: postgres:17
    restart: unless-stopped
    user: postgres
    networks: [internal]
    environment:
      POSTGRES_USER: lakeviews
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set DATABASE_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready -h localhost -U lakeviews
      interval: 5s
      retries: 20

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    environment:
      READ_TOKEN: ${MLV_READ_TOKEN:?set MLV_READ_TOKEN}
    entrypoint: [sh, -c, 'printf %s "$$READ_TOKEN" > /prometheus/read-token && exec prometheus --config.file=/etc/lakeviews/compose.yml --storage.tsdb.path=/prometheus']
    volumes: ["./prometheus:/etc/lakeviews:ro", "prometheus:/prometheus"]
  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set GRAFANA_PASSWORD}
      PROMETHEUS_URL: http://prometheus:9090
      LAKEVIEWS_DASHBOARDS: /etc/lakeviews/dashboards
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/lakeviews/dashboards:ro
    ports: ["127.0.0.1:3000:3000"]

networks:
  internal: {internal: true}

volumes:
  lake:
  kafka:
  postgres:
  prometheus:
