-- An admin's change to many requests at once: what its preview showed, and how far it has got. No command touches it.
create table bulk_run (
    -- Derived from the tenant and the person too.
    id text collate "C" primary key,
    tenant text collate "C" not null,
    person text collate "C" not null,
    expires_at timestamptz not null,
    -- Counts writes of `state`, so that of two rivals one fails.
    stamp integer not null default 0,
    -- Apart from `state`, so that stopping never loses the count of a window that is being sent.
    is_stopped boolean not null default false,
    -- JSON.
    state text not null
);
create index bulk_run_by_person on bulk_run (tenant, person, expires_at);
create index bulk_run_by_expiry on bulk_run (expires_at);

-- Requests that were previewed together, and are sent together.
create table bulk_window (
    run text collate "C" not null references bulk_run on delete cascade,
    number integer not null,
    -- JSON.
    targets text not null,
    primary key (run, number)
);
