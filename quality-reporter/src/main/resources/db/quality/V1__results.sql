-- One row a command, so a repeated result is counted once. The body is JSON, and holds no rows of any view.
CREATE TABLE quality.results (
    command_id VARCHAR(100) PRIMARY KEY,
    view_name VARCHAR(1000) NOT NULL,
    started_at BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX results_by_time ON quality.results (started_at);
CREATE INDEX results_by_view ON quality.results (view_name, started_at);
