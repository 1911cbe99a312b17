//! `huiqian table`.

use serde_json::json;

use crate::desk::{Desk, each};

const FLOW: &str = "{flow: stay, tables: {hotels: {key: city, columns: {limit: {type: decimal}}}},
                     steps: [approve: {id: a, by: [ann]}]}";

#[tokio::test]
async fn finance_publishes_a_table_as_its_spreadsheet_saved_it() {
    let desk = Desk::open().await;
    let listed = desk.json("table list --as admin").await;
    assert!(each(&listed["items"], "name").contains(&&json!("rates")), "{listed}");
    desk.write("stay.yaml", FLOW);
    let early = desk.run("flow publish stay.yaml --as admin").await;
    assert!(early.code == 0 && early.err.contains("`hotels` has not been published"), "{early:#?}");

    desk.write("hotels.csv", b"City;Limit\nK\xf6ln;1.200,50\n");
    desk.run("table publish hotels.csv --as ivy").await.assert(3, "needs `approval:admin`");
    desk.run("table publish hotels.csv --as admin").await.assert(1, "hotels.csv:2:1: error: the file is not UTF-8");
    let publish = "table publish hotels.csv --encoding windows-1252 --as admin";
    desk.run(&format!("{publish} --dry-run")).await.assert(0, "Would publish table hotels as version 1.");
    desk.run(publish).await.assert(0, "Published table hotels as version 1. Rows: 1. Columns: City, Limit.");
    desk.run(publish).await.assert(0, "unchanged, at version 1");

    let march = "table publish march.csv --name hotels --as admin";
    desk.write("march.csv", "city,limit\nBonn,1.200\n");
    desk.run(march).await.assert(1, "march.csv:2:2: error: `1.200` can be read in two ways");
    desk.write("march.csv", (0..450).fold("city,limit\n".to_owned(), |file, row| file + &format!("C{row},{row}\n")));
    desk.run(march).await.assert(0, "version 2");
    desk.run("table show hotels --version 1 --as admin").await.assert(0, "City  Limit\nKöln  1.200,50\n");
    assert_eq!(desk.json("table show hotels --all --as admin").await["rows"][449], json!(["C449", "449"]));
    desk.run("table show motels --as admin").await.assert(4, "No table `motels`");
}
