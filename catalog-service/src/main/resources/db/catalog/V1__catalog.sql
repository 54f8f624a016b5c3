-- Bodies are JSON, whose fields are only ever added.
CREATE TABLE catalog.documents (
    kind VARCHAR(20) NOT NULL,
    id VARCHAR(1000) NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (kind, id)
);

CREATE TABLE catalog.runs (
    id VARCHAR(100) PRIMARY KEY,
    request_id VARCHAR(200) UNIQUE,
    status VARCHAR(20) NOT NULL,
    cause VARCHAR(20) NOT NULL,
    started_at BIGINT NOT NULL,
    view_names TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX runs_by_time ON catalog.runs (started_at);

-- Run events that the broker has not confirmed yet.
CREATE TABLE catalog.outbox (
    place BIGINT PRIMARY KEY,
    body TEXT NOT NULL
);
