-- A row for each uploaded file. Its bytes are in the object store, under its ID. No command touches it.
create table attachment (
    id text collate "C" primary key,
    tenant text collate "C" not null,
    uploaded_by text collate "C" not null,
    uploaded_at timestamptz not null,
    sha256 text collate "C" not null,
    size bigint not null,
    media_type text not null,
    -- An instance that had it has been purged. It goes as soon as nothing else has it.
    is_released boolean not null default false,
    unique (tenant, uploaded_by, sha256)
);
create index attachment_by_upload on attachment (tenant, uploaded_by, uploaded_at) include (size);
