//! Publishing lookup tables, and requests that read them.

use huiqian_tests::gateway::Reply;
use reqwest::Method;
use serde_json::{Value, json};

use crate::office::{Office, each};

fn flow(column: &str, kind: &str) -> Value {
    json!({
        "flow": "trip",
        "tables": {"rates": {"key": "currency", "columns": {column: {"type": kind, "required": true}}}},
        "form": {"currency": {"type": "text", "required": true}},
        "steps": [
            {"compute": {"id": "rate", "set": {"rate": format!("tables.rates[form.currency].{column}")}}},
            {"approve": {"id": "manager", "by": ["ann"]}},
        ],
    })
}

async fn publish(office: &Office, path: &str, file: impl Into<String>) -> Reply {
    Reply::to(office.person("admin").request(Method::PUT, path).body(file.into())).await
}

#[tokio::test]
async fn a_new_version_is_read_at_once_and_the_record_keeps_the_cell_that_was_read() {
    let office = Office::open().await;
    let admin = office.person("admin");
    let early = admin.post("/flows", flow("usd", "decimal")).await.ok();
    assert!(early["warnings"][0]["message"].as_str().unwrap().contains("`rates` has not been published"), "{early}");

    let first = "currency,usd\nEUR,1.0625\nCNY,0.14\n";
    assert_eq!(publish(&office, "/tables/rates?dryRun=true", first).await.ok()["version"], 1);
    assert_eq!(admin.get("/tables/rates").await.status, 404);
    assert_eq!(publish(&office, "/tables/rates", first).await.ok()["changed"], true);
    let again = publish(&office, "/tables/rates", first.replace(',', ";")).await.ok();
    assert_eq!((&again["version"], &again["changed"]), (&json!(1), &json!(false)));
    office.submit("trip", "before", json!({"currency": "EUR"})).await;
    let page = admin.read("/tables/rates?limit=1").await;

    let second = publish(&office, "/tables/rates", "currency,usd\nEUR,2.5\n").await.ok();
    assert_eq!(second["warnings"], json!(["the row `CNY` is gone, and requests that read it will fail"]));
    office.submit("trip", "after", json!({"currency": "EUR"})).await;
    assert_eq!(office.view("ivy", "after").await["variables"]["rate"], 2.5);
    let history = admin.read("/instances/before/history").await.to_string();
    assert!(history.contains("tables.rates") && history.contains("1.0625") && !history.contains(":2.5"), "{history}");

    let rest = admin.read(&format!("/tables/rates?cursor={}", page["next"].as_str().unwrap())).await;
    assert_eq!((&page["rows"], &rest["rows"]), (&json!([["EUR", "1.0625"]]), &json!([["CNY", "0.14"]])));
    let listed = admin.read("/tables").await;
    assert_eq!(
        (each(&listed["items"], "/version"), each(&listed["items"], "/publishedBy/id")),
        (json!([2]), json!(["admin"]))
    );
}

#[tokio::test]
async fn a_table_must_fit_every_version_of_a_flow_and_a_flow_must_fit_its_table() {
    let office = Office::open().await;
    let admin = office.person("admin");
    publish(&office, "/tables/rates", "currency,usd,owner\nEUR,1.1,bob\n").await.ok();
    let unfit = admin.post("/flows", flow("owner", "decimal")).await;
    assert_eq!(unfit.problem(), (422, "INVALID_FILE", ""));
    assert!(unfit.json["detail"].as_str().unwrap().contains("`bob` is not a number"), "{}", unfit.json);
    admin.post("/flows", flow("usd", "decimal")).await.ok();
    admin.post("/flows", flow("owner", "user")).await.ok();

    for (file, line, words) in [
        ("currency,owner\nEUR,bob\n", 1, "no column `usd`, so version 1 of the flow `trip`"),
        ("currency,usd,owner\nEUR,1.1,bob\n\nCNY,0.14,bobby\n", 4, "`bobby` is not the ID of anyone"),
    ] {
        let refused = publish(&office, "/tables/rates", file).await;
        let problem = &refused.json["problems"][0];
        assert_eq!((refused.status, &problem["line"]), (422, &json!(line)), "{}", refused.json);
        assert!(problem["message"].as_str().unwrap().contains(words), "{problem}");
    }
    assert_eq!(admin.read("/tables/rates").await["version"], 1);
}

#[tokio::test]
async fn the_last_of_a_hundred_thousand_rows_is_found() {
    let office = Office::open().await;
    office.person("admin").post("/flows", flow("usd", "decimal")).await.ok();
    let file = (0..100_000).fold("currency,usd\n".to_owned(), |file, row| file + &format!("C{row},{row}.5\n"));
    assert_eq!(publish(&office, "/tables/rates", file).await.ok()["rowCount"], 100_000);
    office.submit("trip", "last", json!({"currency": "C99999"})).await;
    assert_eq!(office.view("ivy", "last").await["variables"]["rate"], 99_999.5);
}

#[tokio::test]
async fn nothing_is_published_unchecked_against_what_a_newer_version_stored() {
    let office = Office::open().await;
    let stored = "insert into lookup_table (tenant, name, version, revision, format, titles, rows, row_count)
                  values ('default', 'rates', 1, 100, 99, '{}', '{}', 0);
                  insert into flow (tenant, key, version, revision, format, source) values ('default', 'new', 1, 100, 99, '');
                  update tenant set revision = 100";
    office.deployment.execute(stored).await;
    assert_eq!(office.person("admin").post("/flows", flow("usd", "decimal")).await.status, 503);
    assert_eq!(publish(&office, "/tables/other", "code\nA\n").await.status, 503);
}
