-- Append-only: each time that a flow or a version was retired or reinstated. The latest row for each is in force.
create table retirement (
    tenant text collate "C" not null,
    revision bigint not null,
    flow text collate "C" not null,
    -- 0 for the whole flow.
    version integer not null,
    is_retired boolean not null,
    changed_at timestamptz not null default now(),
    changed_by text,
    primary key (tenant, revision, flow, version)
);
