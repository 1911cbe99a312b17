-- What the processor writes. Each row and index entry here is paid for by every command, so there are
-- no foreign keys: one transaction writes all of an instance's rows.
--
-- Indexes for readers are partial. On a table that was nearly empty when it was analysed, every index looks as
-- cheap as the right one, and the processor's probes would scan whichever was picked.
--
-- No plan rests on fresh statistics, and gathering them reads 30,000 pages, so large tables wait until they have
-- doubled. Autovacuum goes through queues at full speed, since it keeps the processor from vacuuming them.

-- A row for every instance ID that a message has named. Other tables use its number, which keeps their keys
-- small and their writes together, however IDs are chosen. Most rows are never rewritten: that would add to the
-- indexes of IDs and initiators again, where each entry falls on a page of its own.
create table instance (
    number bigint primary key,
    tenant text collate "C" not null,
    id text collate "C" not null,
    -- The rest is null while the ID has met only refusals or an early form notice.
    flow text collate "C",
    flow_version integer,
    initiator text collate "C",
    business_key text collate "C",
    -- True or null, because nulls do not collide in instance_business_key.
    holds_key boolean,
    title text,
    started_at timestamptz,
    -- JSON as text: jsonb would respell numbers and refuse \u0000.
    form text,
    unique (id, tenant)
) with (autovacuum_analyze_scale_factor = 1);
create sequence instance_number owned by instance.number;
create unique index instance_business_key on instance (business_key, tenant, flow, holds_key)
where business_key is not null;
create index instance_by_initiator on instance (tenant, initiator, started_at, number) where initiator is not null;

-- Rewritten when the status changes. A purged instance has no `started_at`.
create table instance_status (
    instance bigint primary key,
    started_at timestamptz,
    ended_at timestamptz,
    tenant text collate "C" not null,
    flow text collate "C" not null,
    status text collate "C" not null
) with (autovacuum_vacuum_scale_factor = 0.02, autovacuum_analyze_scale_factor = 1);
create index instance_by_status on instance_status (tenant, status, started_at, instance) where started_at is not null;
create index instance_by_flow on instance_status (tenant, flow, status, started_at, instance)
where started_at is not null;

-- What every accepted command rewrites, apart from the rows above so that it touches one index at most.
-- An instance with a flow and no state has been purged.
create table instance_state (
    instance bigint primary key,
    -- Counts writes. Each write names the count that it read, so that of two rivals one fails.
    stamp integer not null,
    state bytea,
    early_notice bytea
) with (fillfactor = 70, autovacuum_analyze_scale_factor = 1);

-- Append-only: the answer to every command and form notice, with the history entry of those that took effect.
create table history (
    instance bigint not null,
    at timestamptz not null,
    version integer,
    -- The form service picks its IDs without regard to those of commands.
    is_notice boolean not null,
    message_id text collate "C" not null,
    digest bytea not null,
    answer bytea,
    entry bytea,
    -- Set where a person decided or completed a task.
    decided_task integer,
    decided_by text collate "C",
    tenant text collate "C",
    primary key (instance, message_id, is_notice)
) with (autovacuum_analyze_scale_factor = 1);
create index history_by_decider on history (tenant, decided_by, at, instance, version) where decided_by is not null;

-- Values past 2 KB are compressed, and PostgreSQL's own method takes several times as long.
do $$ begin
    alter table instance alter form set compression lz4;
    alter table instance_state alter state set compression lz4;
    alter table history alter entry set compression lz4;
exception when feature_not_supported then
    raise warning 'this PostgreSQL was built without LZ4, so large forms will be slower to store';
end $$;

-- What is waiting on whom: a row for an open task's assignee, or for each of its candidates if it has none.
-- The person of a service task is ''. Rows leave when the task ends, so the table stays small.
create table open_task (
    instance bigint not null,
    created_at timestamptz not null,
    due_at timestamptz,
    task integer not null,
    tenant text collate "C" not null,
    person text collate "C" not null,
    status text collate "C" not null,
    primary key (instance, task, person)
) with (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_cost_delay = 0);
-- A query must say `person <> ''` to use it.
create index open_task_by_person on open_task (tenant, person, created_at, instance, task) where person <> '';
create index open_task_by_deadline on open_task (tenant, due_at, instance, task) where due_at is not null;

-- People's lists of instances that no table above serves.
create table party (
    instance bigint not null,
    -- The instance's, so that a person's lists come out of the key in order.
    started_at timestamptz not null,
    tenant text collate "C" not null,
    person text collate "C" not null,
    -- COPIED; RELIEVED of a task that they had not decided; or an unusual status that the instance has or had.
    list text collate "C" not null,
    primary key (tenant, person, list, started_at, instance)
);

-- A row holds all the Kafka messages of one batch.
create table outbox (
    id bigint primary key generated always as identity,
    at timestamptz not null default now(),
    format smallint not null,
    -- Compressed as one LZ4 block, from `size` bytes.
    size integer not null,
    messages bytea not null
) with (
    autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000,
    toast.autovacuum_vacuum_scale_factor = 0, toast.autovacuum_vacuum_threshold = 1000,
    autovacuum_vacuum_cost_delay = 0, toast.autovacuum_vacuum_cost_delay = 0
);
-- Or PostgreSQL would try to compress it again.
alter table outbox alter messages set storage external;

-- How far each partition has been applied. Kafka's own offsets can be ahead only if this database lost commits.
create table progress (
    topic text collate "C" not null,
    partition integer not null,
    next_offset bigint not null,
    primary key (topic, partition)
) with (fillfactor = 20);

create table deployment (
    only_row boolean primary key default true check (only_row),
    -- Raised after a restore, when sequence numbers that were already published may be used again.
    epoch integer not null default 1,
    relay text,
    relay_until timestamptz not null default '-infinity'
);
insert into deployment default values;
