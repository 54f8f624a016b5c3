-- Counts and alerts follow a view's id, which until now stood only in the JSON.
ALTER TABLE quality.results ADD COLUMN view_id VARCHAR(1000);
UPDATE quality.results SET view_id = SUBSTRING(
    body FROM POSITION('"viewId":"' IN body) + 10
    FOR POSITION('","startedAt":' IN body) - POSITION('"viewId":"' IN body) - 10);
DROP INDEX quality.results_by_view;
CREATE INDEX results_by_view_id ON quality.results (view_id, started_at);

-- How each view stands. A dropped one stays for as long as its results do.
CREATE TABLE quality.views (
    view_id VARCHAR(1000) PRIMARY KEY,
    view_name VARCHAR(1000) NOT NULL,
    body TEXT NOT NULL,
    dropped_at BIGINT
);
CREATE INDEX views_by_name ON quality.views (view_name);

INSERT INTO quality.views (view_id, view_name, body)
SELECT view_id, view_name, body
FROM (
    SELECT view_id, view_name, body, ROW_NUMBER() OVER (PARTITION BY view_id ORDER BY view_name) AS nth
    FROM (
        SELECT view_name, body, SUBSTRING(
            body FROM POSITION('"viewId":"' IN body) + 10
            FOR POSITION('","startedAt":' IN body) - POSITION('"viewId":"' IN body) - 10) AS view_id
        FROM quality.standing) AS with_ids) AS numbered
WHERE nth = 1;
DROP TABLE quality.standing;

-- A view that had lost its last rule kept that rule's count, so a later success replaces it.
UPDATE quality.views AS known SET
    view_name = COALESCE((
        SELECT view_name FROM quality.results
        WHERE view_id = known.view_id AND command_id NOT LIKE '%/failed'
        ORDER BY started_at DESC LIMIT 1), view_name),
    body = COALESCE((
        SELECT body FROM quality.results
        WHERE view_id = known.view_id AND command_id NOT LIKE '%/failed'
        ORDER BY started_at DESC LIMIT 1), body);

-- An incident with no id belongs to the view of its name.
ALTER TABLE quality.incidents ADD COLUMN view_id VARCHAR(1000) DEFAULT '' NOT NULL;

ALTER TABLE quality.table_rows ADD COLUMN writer VARCHAR(100) DEFAULT 'lakeviews-quality-reporter' NOT NULL;
