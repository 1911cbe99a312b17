//! Schemathesis makes requests from the OpenAPI document, good and bad, and checks each response against it.

use std::fs;

use huiqian_tests::tools;

use crate::access::stage;

const CHECKS: &str = "not_a_server_error,status_code_conformance,content_type_conformance,\
                      response_headers_conformance,response_schema_conformance";

/// Without IDs that exist, most routes would never get past their 404.
const SETTINGS: &str = r#"
[dictionaries]
instances = { values = ["hire", "spare", "suspended", "failed"] }
flows = { values = ["hire", "expense"] }
people = { values = ["ann", "ivy"] }
calendars = { values = ["office"] }
tables = { values = ["sites"] }

[parameters]
"path.id" = { dictionary = "instances", probability = 0.7 }
"path.instanceId" = { dictionary = "instances", probability = 0.7 }
"path.key" = { dictionary = "flows", probability = 0.7 }
"path.userId" = { dictionary = "people", probability = 0.7 }
"path.calendarId" = { dictionary = "calendars", probability = 0.7 }
"path.name" = { dictionary = "tables", probability = 0.7 }
"#;

#[tokio::test]
async fn schemathesis_finds_no_fault_and_no_response_off_its_schema() {
    let (office, _) = stage().await;
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("schemathesis.toml"), SETTINGS).unwrap();
    let mut run = tokio::process::Command::new(tools::locate("api").join("bin/schemathesis"));
    run.current_dir(&dir).env("NO_PROXY", "127.0.0.1").kill_on_drop(true);
    run.args(["run", &format!("{}/api/v1/openapi.json", office.gateway.url), "--checks", CHECKS]);
    run.args(["--header", &format!("Authorization: Bearer {}", office.issuer.token("default", "admin"))]);
    run.args(["--phases", "examples,coverage,fuzzing", "--max-examples", "20", "--seed", "1", "--max-time", "60"]);
    println!("{}", tools::output(&mut run).await);
}
