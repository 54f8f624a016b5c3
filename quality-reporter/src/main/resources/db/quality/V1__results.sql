-- One row a command, so a repeated result is counted once. The body is JSON, and holds no rows of any view.
CREATE TABLE quality.results (
    command_id VARCHAR(100) PRIMARY KEY,
    view_name VARCHAR(1000) NOT NULL,
    started_at BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX results_by_time ON quality.results (started_at);
CREATE INDEX results_by_view ON quality.results (view_name, started_at);

-- The last good outcome of each view that has constraints.
CREATE TABLE quality.standing (
    view_name VARCHAR(1000) PRIMARY KEY,
    body TEXT NOT NULL
);

CREATE TABLE quality.incidents (
    id VARCHAR(100) PRIMARY KEY,
    view_name VARCHAR(1000) NOT NULL,
    body TEXT NOT NULL
);

-- Alerts that the topic or the webhook has not taken yet.
CREATE TABLE quality.deliveries (
    place BIGINT PRIMARY KEY,
    channel VARCHAR(20) NOT NULL,
    body TEXT NOT NULL
);

-- Rows that are not in sys_dq_metrics yet.
CREATE TABLE quality.table_rows (
    place BIGINT PRIMARY KEY,
    body TEXT NOT NULL
);
