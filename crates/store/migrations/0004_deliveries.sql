-- The notifier's tables.

-- A message that has yet to reach an endpoint. The row is deleted when it has.
create table delivery (
    id bigint generated always as identity primary key,
    -- What the receiver sees. Unlike `id`, it is the same after a restore.
    message_id text not null,
    endpoint text collate "C" not null,
    tenant text collate "C" not null,
    instance_id text not null,
    recipients text[] not null,
    notice bytea not null,
    traceparent text,
    queued_at timestamptz not null default now(),
    -- The next attempt. Null once the delivery has failed for good and waits to be resent.
    due_at timestamptz default now(),
    attempts integer not null default 0,
    error text
) with (autovacuum_vacuum_cost_delay = 0);
create index delivery_due on delivery (endpoint, due_at, id) where due_at is not null;
create index delivery_failed on delivery (tenant, id) where due_at is null;

-- Replicas take turns at an endpoint, so that its rate limit and its Retry-After bind them all.
create table endpoint_turn (
    endpoint text collate "C" primary key,
    taken_until timestamptz not null
);
