{# sqlmine's own schema. In: version. #}
CREATE SCHEMA IF NOT EXISTS _sqlmine;
CREATE TABLE _sqlmine.format AS SELECT {{ version }} AS version;
CREATE TABLE _sqlmine.results (name VARCHAR NOT NULL, kind VARCHAR NOT NULL, details VARCHAR NOT NULL)
