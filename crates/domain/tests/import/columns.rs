//! Columns are judged as a whole, and can be mapped by hand.

use super::*;

fn csv(text: &str) -> File {
    file("a.csv", text)
}

/// The values of a column of attributes, in JSON.
fn attributes(cells: &[&str]) -> Result<String, String> {
    let rows = cells.iter().enumerate().map(|(index, cell)| format!("u{index};{cell}\n"));
    let people = outcome(csv(&format!("id;attributes.a\n{}", rows.collect::<String>())), &[])?;
    let values = people.iter().map(|person| person.split_once(':').expect("it has one").1.trim_end_matches('}'));
    Ok(values.collect::<Vec<_>>().join(" "))
}

#[test]
fn one_clear_number_tells_how_the_rest_of_its_column_is_meant() {
    let cases: [(&[&str], &str); 9] = [
        (&["1,500.50"], "1500.50"),
        (&["1,500.50", "20,000", "7"], "1500.50 20000 7"),
        (&["20.000", "1.500,50"], "20000 1500.50"),
        (&["20.000", "1.000.000", "-2,5", "3-"], "20000 1000000 -2.5 -3"),
        (&["1.125", "0.5"], "1.125 0.5"),
        (&["0.500", "1234,500"], "0.500 1234.500"),
        (&["20\u{202f}000,5", "1'500.25", "20 000"], "20000.5 1500.25 20000"),
        (&["1,500.50", "unlimited"], r#""1,500.50" "unlimited""#),
        (&["007", "1.2.3", "192.168.100.200", "+8613800000001"], r#""007" "1.2.3" "192.168.100.200" "+8613800000001""#),
    ];
    for (cells, expected) in cases {
        assert_eq!(attributes(cells).as_deref(), Ok(expected));
    }
}

#[test]
fn a_number_that_its_column_does_not_settle_is_refused() {
    let cases: [&[&str]; 5] =
        [&["20.000"], &["1.125", "3"], &["20.000", "4.5"], &["1,500", "2,5"], &["1,500", "1.5", "2,5"]];
    for cells in cases {
        assert!(attributes(cells).expect_err(cells[0]).contains("can be read in two ways"), "{cells:?}");
    }
    assert!(attributes(&["1,00,000"]).expect_err("it is refused").contains("is not a number"));
    assert_refused(file("a.yaml", "users: [{id: a, attributes: {limit: 1,500}}]"), &[], "a comma cuts a number in two");
}

#[test]
fn text_that_was_meant_as_a_number_stays_text_with_a_warning() {
    assert_eq!(attributes(&["20.000 €"]).as_deref(), Ok(r#""20.000 €""#));
    assert_eq!(
        warnings(&Directory::default(), "id;attributes.limit\na;5\nb;$500\n"),
        ["`$500` on line 3 is text, so flows cannot compare `limit` with a number"]
    );
    assert_eq!(
        warnings(&Directory::default(), "id;attributes.limit;attributes.site\na;NaN;HK\nb;5;SG\n"),
        ["`NaN` on line 2 is text, so flows cannot compare `limit` with a number"]
    );
}

#[test]
fn an_empty_column_or_cell_hides_no_filled_one() {
    let table = "ID,Employee ID,Name,First Name,Last Name,Work Email,Email,Manager ID,Manager,Active,Status\n\
                 ,a,,Al,Ek,,a@example.com,,,,Terminated\n,b,,Bo,Ek,b@example.com,home@example.com,,a,,Active\n";
    assert_gives(csv(table), &[], &["a|Al Ek|a@example.com|||inactive", "b|Bo Ek|b@example.com|a|"]);
}

#[test]
fn any_status_that_says_inactive_wins() {
    let table = "id,Enabled,Status,Suspended\na,yes,Active,no\nb,yes,Terminated,no\nc,no,Active,no\nd,yes,Active,yes\n";
    assert_gives(csv(table), &[], &["a||||", "b|||||inactive", "c|||||inactive", "d|||||inactive"]);
}

#[test]
fn a_status_that_is_not_understood_makes_nobody_active() {
    let cases = [
        ("id,status\na,On leave\n", "`On leave` does not say"),
        ("id,status\na,Not active\n", "`Not active` does not say"),
        ("id,active\na,-1\n", "`-1` does not say"),
        ("id,active,status\na,yes,Garden leave\n", "`Garden leave` does not say"),
        ("id,状态\na,1\n", "`--column 'inactive=状态'` if 0 does"),
        ("id,HR Status\na,T\n", "the unknown column `HR Status` may say who has left"),
        ("id,Status,Situation\na,,Suspended\n", "the unknown column `Situation`"),
        ("id,Termination Date\na,2026-01-31\n", "the unknown column `Termination Date`"),
    ];
    for (table, expected) in cases {
        assert_refused(csv(table), &[], expected);
    }
    assert_gives(csv("id,状态\na,1\nb,0\n"), &["inactive=状态"], &["a|||||inactive", "b||||"]);
    assert_gives(csv("id,Marital Status,Termination Date\na,Single,\n"), &[], &["a||||"]);
}

#[test]
fn people_are_not_taken_for_departments_nor_departments_for_people() {
    let unclear = [
        "Badge,Name,Department ID\n1,Al,sales\n",
        "Department ID,Name,Badge\nsales,Al,1\n",
        "Pers.-Nr.,Dept Code,Department Name,Department Head\n1,sales,Sales,\n",
        "ID,Name,Manager,Parent\nsales,Sales,,\n",
    ];
    for table in unclear {
        assert_refused(csv(table), &[], "could be of people or of departments");
    }
    let clear = ["序号,部门编号,部门名称,状态\n1,sales,销售,正常\n", "id,name,head,status\nsales,Sales,,Active\n"];
    for table in clear {
        assert_gives(csv(table), &[], &["department sales"]);
    }
    assert_gives(csv(unclear[0]), &["id=Badge"], &["1|Al|||sales"]);
    assert_gives(csv(unclear[3]), &["departments.id=ID"], &["department sales"]);
}

#[test]
fn columns_can_be_mapped_by_hand() {
    let table =
        "Personalliste\nPers.-Nr.;Name;Anzeige;Chef;Gesperrt;Limit (€);Status\n1;x;Al;;no;1.500,5;?\n2;y;Bo;1;yes;;?\n";
    let mappings = [
        "id=pers nr",
        "name=Anzeige",
        "manager=Chef",
        "inactive=Gesperrt",
        "attributes.limit=Limit (€)",
        "ignore=Status",
    ];
    assert_gives(csv(table), &mappings, &[r#"1|Al|||{"limit":1500.5}"#, "2|Bo||1||inactive"]);
    assert_gives(csv("Email\na@example.com\n"), &["id=Email"], &["a@example.com||a@example.com||"]);
    assert_refused(csv("id,Badge\n1,2\n"), &["id=Bagde"], "No table has a column `Bagde`.");
    let slip = "manger=Chef".parse::<huiqian_domain::directory::source::Mapping>();
    assert_eq!(slip, Err("`manger` is not a field; did you mean `manager`?".into()));
}

#[test]
fn nobody_joins_again_under_the_id_of_another_column() {
    assert_rejected("Employee ID,Login\nE1,ann\n", "`E1` would be new, but is in the directory as `ann`");
    let warnings = &read(&[csv("Employee ID,Login\nE1,al\n")], &[]).expect("it is read")[0].warnings;
    assert!(warnings[0].starts_with("IDs were read from `Employee ID`"), "{warnings:?}");
}

#[test]
fn a_person_is_named_by_an_address_only_if_it_means_one() {
    assert_eq!(only_user("id,manager\nivy,ANN@example.com\n").manager.as_deref(), Some("ann"));
    assert_eq!(import("id,head\nlab,ann@example.com\n").departments[0].head.as_deref(), Some("ann"));
    let shared = "id,email,manager,active\na,x@example.com,,yes\nb,x@example.com,,yes\nc,,x@example.com,yes\n";
    assert_rejected(shared, "`x@example.com` could be `a` or `b`");
    assert_eq!(import(&shared.replacen("yes", "no", 1)).users[2].manager.as_deref(), Some("b"));
    assert_rejected("工号,员工UserID,直属主管UserID\n1,2,\n2,3,\n3,4,2\n", "`2` could be `1` or `2`");
    assert_rejected("id,name,manager\na,Al Ek,\nb,Bo,Al Ek\n", "not their name");
    assert_rejected("id,email,manager\na,a@example.com,b\nb,,a@example.com\n", "the managers form a loop");
}

#[test]
fn a_department_is_named_by_its_name_or_path_only_if_it_means_one() {
    let tree = ("d.csv", "id,name,parent\nlab,Lab,\ne1,East,Sales\ne2,East,lab\n");
    let department = |written: &str| {
        let change = import_all(&[tree, ("p.csv", &format!("id\tdepartment\nivy\t{written}\n"))], Missing::Keep);
        change.map(|change| change.users[0].department.clone()).map_err(|rejected| rejected.to_string())
    };
    for (written, id) in [("Sales", "sales"), ("Sales/East", "e1"), ("Lab-East", "e2")] {
        assert_eq!(department(written), Ok(Some(id.into())));
    }
    assert!(department("East").expect_err("there are two").contains("`East` could be `e1` or `e2`"));
    assert_refused(csv("帐号,部门\na,示例/销售部;示例/市场部\n"), &[], "is several departments");
}

#[test]
fn a_file_that_ends_in_the_middle_of_a_row_is_refused() {
    assert_refused(csv("id,name,status\na,Al,Active\nb,B"), &[], "line 3, column 1: the file ends in the middle");
    assert_gives(csv("id,name,status\na,Al,Active\nb,Bo,Active"), &[], &["a|Al|||", "b|Bo|||"]);
}
