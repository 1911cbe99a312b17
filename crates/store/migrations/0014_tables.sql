-- Every version of every lookup table. A process keeps only the latest in memory.
create table lookup_table (
    tenant text collate "C" not null,
    name text collate "C" not null,
    version integer not null,
    revision bigint not null,
    format smallint not null,
    titles text[] not null,
    -- Each is a JSON list, with a cell for each title.
    rows text[] not null,
    -- Apart, so that listing the tables need not unpack them.
    row_count integer not null,
    published_at timestamptz not null default now(),
    published_by text,
    primary key (tenant, name, version)
);
