//! Each attribute has one type.

use huiqian_domain::fields::Fields;

use super::*;

fn attributes<'a>(directory: &'a Directory, id: &str) -> &'a str {
    directory.user(id).expect("they are there").attributes.text()
}

fn types(directory: &Directory) -> Vec<String> {
    directory.attribute_types().map(|(name, kind)| format!("{name}: {kind}")).collect()
}

/// As 0.1 left it: values, and no types.
fn untyped(limits: [&str; 2]) -> Directory {
    let mut directory = Directory::default();
    for (id, limit) in ["a", "b"].into_iter().zip(limits) {
        let attributes = Fields::from_stored(format!(r#"{{"limit":{limit}}}"#));
        directory.put_user(User { attributes, ..User::new(id.into()) });
    }
    directory
}

#[track_caller]
fn assert_stops(directory: &Directory, files: &[(&str, &str)], expected: &str) {
    let refusal = after(directory, files).expect_err(expected);
    assert!(refusal.contains(expected), "{refusal}");
}

#[test]
fn the_first_import_gives_the_types_and_later_ones_keep_to_them() {
    let first = "id,attributes.code,attributes.limit,attributes.since,attributes.signs\n\
                 a,007,5,2027-01-31,TRUE\nb,1001,,2027-02-01,false\n";
    let directory = after(&Directory::default(), &[("a.csv", first)]).unwrap();
    assert_eq!(
        types(&directory),
        ["attributes.code: text", "attributes.limit: decimal", "attributes.signs: boolean", "attributes.since: date"]
    );
    assert_eq!(attributes(&directory, "b"), r#"{"code":"1001","signs":false,"since":"2027-02-01"}"#);

    let second = "id,attributes.code,attributes.since,attributes.signs\nc,20.000,31.01.2027,yes\n";
    let next = after(&directory, &[("a.csv", second)]).unwrap();
    assert_eq!(attributes(&next, "c"), r#"{"code":"20.000","signs":true,"since":"2027-01-31"}"#);
    assert_stops(
        &directory,
        &[("a.csv", "id,attributes.limit\na,6\nb,none\n")],
        "line 3, column 2: `none` is not a number",
    );
    assert_stops(&directory, &[("a.csv", "id,attributes.since\na,01/02/2027\n")], "could be 2027-02-01 or 2027-01-02");
    assert_stops(&directory, &[("a.yaml", "users: [{id: a, attributes: {limit: [1]}}]")], "is not a number");
}

#[test]
fn a_declaration_holds_for_every_file_of_its_import() {
    let files = [("a.csv", "id,attributes.code\na,1001\n"), ("types.yaml", "attributes: {code: text}")];
    let directory = after(&Directory::default(), &files).unwrap();
    assert_eq!(attributes(&directory, "a"), r#"{"code":"1001"}"#);
    assert!(warnings(&directory, "id,attributes.code\na,007\nb,1001\n").is_empty());
    assert_stops(&directory, &[("a.yaml", "attributes: {code: txt}")], "did you mean `text`?");
}

#[test]
fn yaml_that_mixes_numbers_and_text_is_refused_with_its_line() {
    let mixed = "users:\n- {id: a, attributes: {limit: 5}}\n- {id: b, attributes: {limit: none}}";
    assert_stops(&Directory::default(), &[("a.yaml", mixed)], "line 3, column 3: `attributes.limit` is `text` here");
}

#[test]
fn values_from_before_there_were_types_give_theirs() {
    assert_stops(&untyped(["5", "6"]), &[("a.csv", "id,attributes.limit\nc,none\n")], "`none` is not a number");
    let directory = after(&untyped([r#""007""#, r#""A1""#]), &[("a.csv", "id,attributes.limit\nc,1001\n")]).unwrap();
    assert_eq!(attributes(&directory, "c"), r#"{"limit":"1001"}"#);
}

#[test]
fn values_that_were_mixed_stay_so_until_a_type_is_declared() {
    let (mixed, nightly) = (untyped(["5", r#""none""#]), "id,attributes.limit\na,6\nb,none\n");
    assert!(warnings(&mixed, nightly)[0].contains("are of several types"));
    assert_eq!(attributes(&after(&mixed, &[("a.csv", nightly)]).unwrap(), "a"), r#"{"limit":6}"#);

    let as_text = after(&mixed, &[("a.yaml", "attributes: {limit: text}")]).unwrap();
    assert_eq!(attributes(&as_text, "a"), r#"{"limit":"5"}"#);
    let declared = ("a.yaml", "attributes: {limit: decimal}");
    assert_stops(&as_text, &[declared], "in the attributes of `b`, `none` is not a number");
    let mended = after(&as_text, &[declared, ("b.csv", "id,attributes.limit\nb,\n")]).unwrap();
    assert_eq!([attributes(&mended, "a"), attributes(&mended, "b")], [r#"{"limit":5}"#, "{}"]);
    assert_stops(&untyped(["5", r#""20.000""#]), &[declared], "can be read in two ways");
}

#[test]
fn further_managers_and_departments_are_found_and_checked_as_the_first_are() {
    let directory = after(&company(), &[("a.yaml", "attributes: {lead: user, pays: department}")]).unwrap();
    let people = "id,attributes.lead,attributes.pays\nivy,ANN@example.com,Sales\nkim,0042,\n";
    let next = after(&directory, &[("a.csv", people)]).unwrap();
    assert_eq!(attributes(&next, "ivy"), r#"{"lead":"ann","pays":"sales"}"#);
    assert_eq!(attributes(&next, "kim"), r#"{"lead":"0042"}"#);
    assert_stops(
        &directory,
        &[("a.csv", "id,attributes.lead\nivy,anm\n")],
        "the lead `anm` is not in the directory (did",
    );
    assert_stops(&directory, &[("a.csv", "id,attributes.pays\nivy,Sale\n")], "the pays `Sale` is not in the directory");
    assert_stops(
        &directory,
        &[("a.yaml", "attributes: {site: user}")],
        "of `ann`, the site `HK` is not in the directory",
    );
}

#[test]
fn departments_have_attributes_with_types_of_their_own() {
    for table in ["Department ID,attributes.level\nsales,A\n", "id,parent,attributes.level\nsales,,A\n"] {
        let directory = after(&company(), &[("a.csv", table)]).unwrap();
        assert_eq!(directory.department("sales").unwrap().attributes.text(), r#"{"level":"A"}"#);
        assert!(types(&directory).contains(&"department_attributes.level: text".to_owned()));
    }
    assert_rejected("id,head,attributes.level\nsales,ann,1\n", "could be of people or of departments");
}

#[test]
fn a_company_cannot_have_any_number_of_attributes() {
    let rows: String = (0..2_001).map(|n| format!("- {{id: u{n}, attributes: {{a{n}: 1}}}}\n")).collect();
    assert_stops(
        &Directory::default(),
        &[("a.yaml", &format!("users:\n{rows}"))],
        "more than 2000 different attributes",
    );
}
