-- What someone has typed in the console and not sent, or the report on a batch that they sent. No command touches it.
create table draft (
    tenant text collate "C" not null,
    person text collate "C" not null,
    -- Such as `instance:taxi-1`.
    subject text collate "C" not null,
    saved_at timestamptz not null,
    expires_at timestamptz not null,
    -- As a browser encodes a form.
    form text not null,
    -- JSON: what came of sending it.
    outcome text,
    primary key (tenant, person, subject)
);
create index draft_by_expiry on draft (expires_at);
