-- The reminder service's copy of every running timer, kept from events alone.
create table timer (
    -- Random, and part of each command's ID. A counter would repeat itself after a restore.
    id bigint primary key,
    due_at timestamptz not null,
    -- When to send the command next: first when it is due, then again for as long as no event ends the timer.
    send_at timestamptz not null,
    -- The event that started it, so that an older one arriving late cannot end it.
    sequence bigint not null,
    epoch integer not null,
    task integer not null,
    timer integer not null,
    attempts integer not null default 0,
    action text not null,
    instance text collate "C" not null,
    tenant text collate "C" not null
) with (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_cost_delay = 0);
create index timer_by_instance on timer (instance);
create index timer_by_time on timer (send_at);
