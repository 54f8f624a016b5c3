-- H2 2.3.232;
;
CREATE USER IF NOT EXISTS "" PASSWORD '' ADMIN;
CREATE SCHEMA IF NOT EXISTS "quality" AUTHORIZATION "";
CREATE CACHED TABLE "quality"."flyway_schema_history"(
    "installed_rank" INTEGER NOT NULL,
    "version" CHARACTER VARYING(50),
    "description" CHARACTER VARYING(200) NOT NULL,
    "type" CHARACTER VARYING(20) NOT NULL,
    "script" CHARACTER VARYING(1000) NOT NULL,
    "checksum" INTEGER,
    "installed_by" CHARACTER VARYING(100) NOT NULL,
    "installed_on" TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "execution_time" INTEGER NOT NULL,
    "success" BOOLEAN NOT NULL
);
ALTER TABLE "quality"."flyway_schema_history" ADD CONSTRAINT "quality"."flyway_schema_history_pk" PRIMARY KEY("installed_rank");
-- 4 +/- SELECT COUNT(*) FROM quality.flyway_schema_history;
INSERT INTO "quality"."flyway_schema_history" VALUES
(-1, NULL, '<< Flyway Schema History table created >>', 'TABLE', '', NULL, '', TIMESTAMP '2027-01-04 14:48:37.782776', 0, TRUE),
(0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"quality"', NULL, '', TIMESTAMP '2027-01-04 14:48:37.796527', 0, TRUE),
(1, '1', 'results', 'SQL', 'V1__results.sql', 1326357678, '', TIMESTAMP '2027-01-04 14:48:37.845093', 32, TRUE),
(2, '2', 'by view id', 'SQL', 'V2__by_view_id.sql', -652002957, '', TIMESTAMP '2027-01-04 14:49:19.640802', 122, TRUE);
CREATE INDEX "quality"."flyway_schema_history_s_idx" ON "quality"."flyway_schema_history"("success" NULLS FIRST);
CREATE CACHED TABLE "quality"."views"(
    "view_id" CHARACTER VARYING(1000) NOT NULL,
    "view_name" CHARACTER VARYING(1000) NOT NULL,
    "body" CHARACTER VARYING NOT NULL,
    "dropped_at" BIGINT
);
ALTER TABLE "quality"."views" ADD CONSTRAINT "quality"."CONSTRAINT_6" PRIMARY KEY("view_id");
-- 1 +/- SELECT COUNT(*) FROM quality.views;
INSERT INTO "quality"."views" VALUES
('ee70f3cf-ac6c-4d0e-92d4-f984ecb02f2a', 'default.main.dbo.q', '{"view":"default.main.dbo.q","viewId":"ee70f3cf-ac6c-4d0e-92d4-f984ecb02f2a","counts":{"rowsProcessed":2,"rowsDropped":1,"rowsAdded":1,"rowsRemoved":1,"rowsRead":2,"filesProcessed":0,"constraints":[{"name":"p","action":"DROP","violations":1,"newViolations":0,"standing":1}]},"dropped":false,"blockedBy":[],"renames":[]}', NULL);
CREATE INDEX "quality"."views_by_name" ON "quality"."views"("view_name" NULLS FIRST);
CREATE CACHED TABLE "quality"."incidents"(
    "id" CHARACTER VARYING(100) NOT NULL,
    "view_name" CHARACTER VARYING(1000) NOT NULL,
    "body" CHARACTER VARYING NOT NULL,
    "view_id" CHARACTER VARYING(1000) DEFAULT '' NOT NULL
);
ALTER TABLE "quality"."incidents" ADD CONSTRAINT "quality"."CONSTRAINT_A" PRIMARY KEY("id");
-- 0 +/- SELECT COUNT(*) FROM quality.incidents;
CREATE CACHED TABLE "quality"."table_rows"(
    "place" BIGINT NOT NULL,
    "body" CHARACTER VARYING NOT NULL,
    "writer" CHARACTER VARYING(100) DEFAULT 'lakeviews-quality-reporter' NOT NULL
);
ALTER TABLE "quality"."table_rows" ADD CONSTRAINT "quality"."CONSTRAINT_A6" PRIMARY KEY("place");
-- 0 +/- SELECT COUNT(*) FROM quality.table_rows;
CREATE CACHED TABLE "quality"."deliveries"(
    "place" BIGINT NOT NULL,
    "channel" CHARACTER VARYING(20) NOT NULL,
    "body" CHARACTER VARYING NOT NULL
);
ALTER TABLE "quality"."deliveries" ADD CONSTRAINT "quality"."CONSTRAINT_40" PRIMARY KEY("place");
-- 0 +/- SELECT COUNT(*) FROM quality.deliveries;
CREATE CACHED TABLE "quality"."results"(
    "command_id" CHARACTER VARYING(100) NOT NULL,
    "view_name" CHARACTER VARYING(1000) NOT NULL,
    "started_at" BIGINT NOT NULL,
    "body" CHARACTER VARYING NOT NULL,
    "view_id" CHARACTER VARYING(1000)
);
ALTER TABLE "quality"."results" ADD CONSTRAINT "quality"."CONSTRAINT_4" PRIMARY KEY("command_id");
-- 3 +/- SELECT COUNT(*) FROM quality.results;
INSERT INTO "quality"."results" VALUES
('303d83ce-084d-4691-a11d-d87262c283ed/done', 'default.main.dbo.q', 1799074142776, '{"view":"default.main.dbo.q","viewId":"ee70f3cf-ac6c-4d0e-92d4-f984ecb02f2a","startedAt":"2027-01-04T14:49:02.776284403Z","durationMillis":48,"policy":"FullRefresh","reason":"FIRST_BUILD","counts":{"rowsProcessed":2,"rowsDropped":1,"rowsAdded":1,"rowsRemoved":0,"rowsRead":2,"filesProcessed":0,"constraints":[{"name":"p","action":"DROP","violations":1,"standing":1}]}}', 'ee70f3cf-ac6c-4d0e-92d4-f984ecb02f2a'),
('0bd3eb70-52eb-47c6-887e-b70923f81b4f/skipped', 'default.main.dbo.q', 1799074163846, '{"view":"default.main.dbo.q","viewId":"ee70f3cf-ac6c-4d0e-92d4-f984ecb02f2a","startedAt":"2027-01-04T14:49:23.846871413Z","durationMillis":1497,"policy":"NoRefresh","reason":"UP_TO_DATE","counts":{"rowsProcessed":0,"rowsDropped":0,"rowsAdded":0,"rowsRemoved":0,"rowsRead":0,"filesProcessed":0,"constraints":[{"name":"p","action":"DROP","violations":0,"newViolations":0,"standing":1}]},"onTrial":false}', 'ee70f3cf-ac6c-4d0e-92d4-f984ecb02f2a'),
('b310d946-8147-47fd-acc6-ebc507e9344b/done', 'default.main.dbo.q', 1799074215877, '{"view":"default.main.dbo.q","viewId":"ee70f3cf-ac6c-4d0e-92d4-f984ecb02f2a","startedAt":"2027-01-04T14:50:15.877896163Z","durationMillis":137,"policy":"FullRefresh","reason":"FULL_REQUESTED","counts":{"rowsProcessed":2,"rowsDropped":1,"rowsAdded":1,"rowsRemoved":1,"rowsRead":2,"filesProcessed":0,"constraints":[{"name":"p","action":"DROP","violations":1,"newViolations":0,"standing":1}]},"onTrial":false}', 'ee70f3cf-ac6c-4d0e-92d4-f984ecb02f2a');
CREATE INDEX "quality"."results_by_view_id" ON "quality"."results"("view_id" NULLS FIRST, "started_at" NULLS FIRST);
CREATE INDEX "quality"."results_by_time" ON "quality"."results"("started_at" NULLS FIRST);
