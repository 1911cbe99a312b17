//! Lookup tables as people save them: the same cells as from a clean file, or a message with the line.

use huiqian_domain::{
    directory::{Directory, source::Encoding},
    flow::Flow,
    limits,
    lookup::{Declared, Table},
};
use rust_xlsxwriter::Workbook;
use serde_json::{Value, json};

/// A table keyed by `code`, with one required column called `unit_price`.
fn declared(kind: &str) -> Declared {
    let tables = format!("{{t: {{key: code, columns: {{unit_price: {{type: {kind}, required: true}}}}}}}}");
    let flow = Flow::parse(&format!("{{flow: f, tables: {tables}, steps: [approve: {{id: a, by: [ann]}}]}}"));
    flow.expect("the flow is valid").flow.tables["t"].clone()
}

/// Each key with its cell, as a process that has loaded the stored table finds them.
fn cells(file: &[u8], kind: &str, encoding: Encoding) -> Result<Value, String> {
    let (declared, directory) = (declared(kind), Directory::parse("users: [{id: '007'}]").expect("it is valid"));
    let table = Table::read(file, encoding, [&declared]).map_err(|problems| problems.to_string())?.table;
    table.check(&declared, &directory).map_err(|problems| problems.to_string())?;
    let titles: Vec<_> = table.titles().map(String::from).collect();
    let table = Table::load(&titles, &table.stored_rows()).expect("what was stored loads");
    Ok(table.keys(&declared).map(|key| (key, table.cell(&declared, key, "unit_price"))).collect())
}

fn read(file: impl AsRef<[u8]>, kind: &str) -> Result<Value, String> {
    cells(file.as_ref(), kind, Encoding::default())
}

#[test]
fn a_file_gives_the_same_cells_however_it_was_saved() {
    for file in [
        "code,unit_price\n007,1234.5\nB,2000\n",
        "\u{feff}Code;Unit Price\r\n007;1.234,5\r\nB;2.000\r\n",
        "sep=,\n\" CODE \",unit-price\n=\"007\",\"1,234.5\"\nB,\"2,000\"",
        "Prices, 2027\n\ncode\tnote\tunit price\n'007\tx\t1 234,5\n\t\t\nB\t\t2000\n",
        ",code,unit_price,\n0,007,1234.5,\n,code,unit_price,\n1,B,２０００,\n",
    ] {
        assert_eq!(read(file, "decimal"), Ok(json!({"007": 1234.5, "B": 2000})), "{file}");
    }
    let gbk = b"code,unit_price\n\xb1\xb1\xbe\xa9,1\n";
    assert_eq!(cells(gbk, "integer", "gbk".parse().unwrap()), Ok(json!({"北京": 1})));
    assert!(read(gbk, "integer").unwrap_err().contains("--encoding gbk"));
}

#[test]
fn a_whole_number_finds_its_row_though_it_was_saved_as_a_float() {
    let declared = declared("text");
    let table = Table::read(b"code,unit_price\n5.0,a\n7.0,b\n7,c\n", Encoding::default(), [&declared]).unwrap().table;
    let cells = ["5", "5.0", "7", "7.0"].map(|key| table.cell(&declared, key, "unit_price"));
    assert_eq!(cells, ["a", "a", "c", "b"].map(|cell| Some(json!(cell))));
}

#[test]
fn the_header_is_found_before_any_flow_reads_the_table() {
    for (file, titles) in [
        ("code;price\nA;1,5\nB;2,5\n", "code price"),
        ("Prices,,\n,,\ncode,price,note\nA,1,\nB,2,x\n", "code price note"),
        ("Prices; all sites\ncode,price\nA,1\nB,2\n", "code price"),
        ("code\nA\nB\n", "code"),
    ] {
        let table = Table::read(file.as_bytes(), Encoding::default(), []).unwrap().table;
        assert_eq!((table.titles().collect::<Vec<_>>().join(" "), table.row_count()), (titles.into(), 2), "{file}");
    }
}

#[test]
fn a_cell_is_read_as_the_type_that_the_flow_declares() {
    for (kind, cell, value) in [
        ("text", "1.000", json!("1.000")),
        ("decimal", "0.920", serde_json::from_str("0.920").unwrap()),
        ("integer", "1.000.000", json!(1_000_000)),
        ("boolean", "Yes", json!(true)),
        ("boolean", "否", json!(false)),
        ("date", "31.01.2027", json!("2027-01-31")),
        ("date", "2027/1/31 0:00", json!("2027-01-31")),
        ("datetime", "2027-01-31T09:00+08:00", json!("2027-01-31T01:00:00Z")),
        ("user", "'007", json!("007")),
    ] {
        assert_eq!(read(format!("code;unit_price\nA;{cell}\n"), kind), Ok(json!({"A": value})), "{cell}");
    }
}

#[test]
fn what_is_ambiguous_or_wrong_is_refused_with_its_line() {
    for (kind, row, words) in [
        ("decimal", "B,1.085,", "can be read in two ways: 1.085 or 1085"),
        ("decimal", "B,1,5,", "more cells than the header"),
        ("decimal", "B,5%,", "`5%` is not a number"),
        ("decimal", "B,1.23457E+11,", "may have rounded"),
        ("decimal", "B,#DIV/0!,", "a formula that failed"),
        ("decimal", "B,N/A,", "`unit_price` is empty"),
        ("integer", "B,1.5,", "is not a whole number"),
        ("date", "B,01/02/2027,", "could be 2027-02-01 or 2027-01-02"),
        ("boolean", "B,maybe,", "is not true or false"),
        ("user", "B,7,", "`7` is not the ID of anyone"),
        ("department", "B,007,", "is not the ID of a department"),
        ("text", "A,x,", "`A` is on line 2 too"),
        ("text", ",x,", "`code` is empty"),
    ] {
        let problems = read(format!("code,unit_price,note\nA,1,\n{row}\n"), kind).expect_err(row);
        assert!(problems.lines().any(|it| it.starts_with("line 3,") && it.contains(words)), "{problems}");
    }
    for (file, words) in [
        ("", "the file is empty"),
        ("code,unit_price\n", "no rows"),
        ("code,unit_prize\nA,1\n", "no column `unit_price` (did you mean `unit_prize`?)"),
        ("code,unit_price %\nA,1\n", "no column `unit_price`"),
        ("code,unit_price,Unit Price\nA,1,2\n", "two columns have the title"),
    ] {
        assert!(read(file, "decimal").expect_err(file).contains(words), "{file}");
    }
}

#[test]
fn a_workbook_s_numbers_are_never_ambiguous_but_its_sheets_can_be() {
    let saved = |sheets: &[[&str; 2]]| {
        let mut workbook = Workbook::new();
        for titles in sheets {
            let sheet = workbook.add_worksheet();
            sheet.write(0, 0, "Prices").unwrap().write_row(2, 0, *titles).unwrap();
            sheet.write_row(3, 0, [7.0, 1.085]).unwrap();
        }
        workbook.save_to_buffer().unwrap()
    };
    let (prices, notes) = (["Code", "Unit price"], ["Who", "When"]);
    assert_eq!(read(saved(&[notes, prices]), "decimal"), Ok(json!({"7": 1.085})));
    assert!(read(saved(&[prices, prices]), "decimal").unwrap_err().contains("on the sheet `Sheet1` or on `Sheet2`"));
}

#[test]
fn a_table_may_be_as_large_as_its_limits_and_no_larger() {
    let rows =
        |count: usize| (0..count).fold("code,unit_price\n".to_owned(), |file, row| file + &format!("K{row},{row}\n"));
    assert_eq!(read(rows(limits::TABLE_ROWS), "integer").unwrap()["K99999"], 99_999);
    assert!(read(rows(limits::TABLE_ROWS + 1), "integer").unwrap_err().contains("more rows than the limit"));
    let wide = rows(2_001).replacen('\n', &format!("{}\n", ",".repeat(998)), 1);
    assert!(read(wide, "integer").unwrap_err().contains("more cells than the limit"));
    assert!(read("a".repeat(limits::TABLE_FILE_BYTES + 1), "text").unwrap_err().contains("limit of 16 MiB"));
}

#[test]
fn a_tenant_has_room_for_only_so_many_tables() {
    let table = |file: &str| std::sync::Arc::new(Table::read(file.as_bytes(), Encoding::default(), []).unwrap().table);
    let (small, large) = (table("code\nA\n"), table(&format!("code\n{}", "A\n".repeat(limits::TABLE_ROWS))));
    for (table, room) in [(small, limits::TENANT_TABLES), (large, 8)] {
        let mut catalog = huiqian_domain::catalog::Catalog::default();
        for name in (0..room).map(|number| number.to_string()) {
            assert_eq!(catalog.require_room_for(&name, &table), Ok(()));
            catalog.put_table(name, table.clone());
        }
        assert!(catalog.require_room_for("another", &table).is_err());
        assert_eq!(catalog.require_room_for("0", &table), Ok(()));
    }
}
