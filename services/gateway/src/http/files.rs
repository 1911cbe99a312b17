//! Uploading and downloading attachments.

use axum::{
    Extension,
    body::Body,
    extract::State,
    http::{HeaderMap, StatusCode},
    response::Response,
};
use huiqian_api::{DownloadQuery, FileView, Problem, UploadQuery};
use huiqian_app::{Caller, Gateway, admission::Ticket, attachments};
use huiqian_domain::ids::InstanceId;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::extract::{Bearer, Json, Path, Query};

pub fn routes() -> OpenApiRouter<Gateway> {
    OpenApiRouter::new().routes(routes!(upload_file)).routes(routes!(download_file))
}

/// Upload a file, for a form or a comment
#[utoipa::path(post, path = "/files", tag = "acting", params(UploadQuery),
    request_body(content(("application/octet-stream"))),
    responses((status = CREATED, description = "It is stored", body = FileView)))]
async fn upload_file(
    State(gateway): State<Gateway>,
    Bearer(caller): Bearer<Caller>,
    Query(UploadQuery { name }): Query<UploadQuery>,
    Extension(ticket): Extension<Ticket>,
    body: Body,
) -> Result<(StatusCode, Json<FileView>), Problem> {
    Ok((StatusCode::CREATED, Json(attachments::upload(&gateway, &caller, &ticket, &name, body).await?)))
}

/// Download a file that the caller can see in a request
#[utoipa::path(get, path = "/instances/{id}/files/{sha256}", tag = "reading",
    params(("id" = String, Path), ("sha256" = String, Path), DownloadQuery),
    responses((status = OK, description = "Its bytes", content_type = "*/*")))]
async fn download_file(
    State(gateway): State<Gateway>,
    Bearer(caller): Bearer<Caller>,
    Path((id, sha256)): Path<(InstanceId, String)>,
    Query(DownloadQuery { entry }): Query<DownloadQuery>,
    Extension(ticket): Extension<Ticket>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    attachments::in_request(&gateway, &caller, &id, &sha256, entry).await?.send(&gateway, ticket, &headers).await
}
