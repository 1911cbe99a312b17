//! Directory imports: files as people save them, and what an import may not do.

mod attributes;
mod columns;
mod exports;
mod leavers;
mod sizes;
mod tables;
mod workbooks;
mod zones;

use huiqian_domain::directory::{
    Directory, User,
    change::Change,
    import::{Missing, Rejected},
    source::{Encoding, File, Source},
};

const COMPANY: &str = "
users:
  - {id: max, name: Max}
  - {id: ann, name: Ann, email: ann@example.com, manager: max, department: sales, roles: [staff], attributes: {level: 3, site: HK}}
  - {id: '0042', name: Bo, manager: ann}
  - {id: zed, permissions: ['approval:admin']}
departments:
  - {id: sales, name: Sales, head: ann}
";

const CLEAN: &str = "\
id,name,manager,department,roles,active
007,\"Lin, Ivy\",010,sales,staff|buyer,true
010,王芳,max,sales,,false
";

fn file(name: &str, bytes: impl AsRef<[u8]>) -> File {
    File { name: name.into(), bytes: bytes.as_ref().into(), encoding: Encoding::default() }
}

fn read(files: &[File], mappings: &[&str]) -> Result<Vec<Source>, Rejected> {
    let mappings: Vec<_> = mappings.iter().map(|mapping| mapping.parse().expect("the mapping is valid")).collect();
    Source::read_all(files.to_vec(), &mappings)
}

fn import_files(files: &[File], mappings: &[&str], missing: Missing) -> Result<Change, Rejected> {
    company().import(&mut read(files, mappings)?, missing, 0)
}

fn import_all(files: &[(&str, &str)], missing: Missing) -> Result<Change, Rejected> {
    import_files(&files.iter().map(|(name, text)| file(name, text)).collect::<Vec<_>>(), &[], missing)
}

/// What a file makes of an empty directory, or why it is refused. A person is `ID|name|address|manager|department`,
/// then `|inactive` and their attributes if they have any.
fn outcome(file: File, mappings: &[&str]) -> Result<Vec<String>, String> {
    let change = read(&[file], mappings).and_then(|mut read| Directory::default().import(&mut read, Missing::Keep, 0));
    let Change { users, departments, .. } = change.map_err(|rejected| rejected.to_string())?;
    let people = users.iter().map(|user| {
        let columns =
            [user.name.as_deref(), user.email.as_deref(), user.manager.as_deref(), user.department.as_deref()];
        let standing = if user.active { "" } else { "|inactive" };
        let attributes = user.attributes.text().replace("{}", "");
        format!("{}|{}{standing}{attributes}", user.id, columns.map(Option::unwrap_or_default).join("|"))
    });
    Ok(people.chain(departments.iter().map(|department| format!("department {}", department.id))).collect())
}

#[track_caller]
fn assert_gives(file: File, mappings: &[&str], expected: &[&str]) {
    assert_eq!(outcome(file, mappings).unwrap_or_else(|refusal| panic!("{refusal}")), expected);
}

#[track_caller]
fn assert_refused(file: File, mappings: &[&str], expected: &str) {
    let refusal = outcome(file, mappings).expect_err(expected);
    assert!(refusal.contains(expected), "{refusal}");
}

fn warnings(directory: &Directory, csv: &str) -> Vec<String> {
    let mut sources = read(&[file("a.csv", csv)], &[]).expect("it is read");
    directory.import(&mut sources, Missing::Keep, 0).expect("it is imported");
    sources.remove(0).warnings
}

/// The directory that these files make of another, or why they are refused.
fn after(directory: &Directory, files: &[(&str, &str)]) -> Result<Directory, String> {
    let files: Vec<_> = files.iter().map(|(name, text)| file(name, text)).collect();
    let change = read(&files, &[]).and_then(|mut read| directory.import(&mut read, Missing::Keep, 0));
    let Change { users, departments, types } = change.map_err(|rejected| rejected.to_string())?;
    let mut next = directory.clone();
    users.iter().for_each(|user| next.put_user(User::clone(user)));
    departments.into_iter().for_each(|department| next.put_department(department));
    types.into_iter().for_each(|(name, kind)| next.put_attribute_type(name, kind));
    Ok(next)
}

fn company() -> Directory {
    Directory::parse(COMPANY).expect("the company is valid")
}

fn import(csv: &str) -> Change {
    import_all(&[("people.csv", csv)], Missing::Keep).unwrap_or_else(|rejected| panic!("{csv}\n{rejected}"))
}

fn only_user(csv: &str) -> User {
    let [user] = import(csv).users.try_into().expect("one person changes");
    User::clone(&user)
}

#[track_caller]
fn assert_rejected(csv: &str, expected: &str) {
    let message = import_all(&[("people.csv", csv)], Missing::Keep).expect_err(csv).to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn a_table_says_the_same_as_yaml() {
    let yaml = "users:
      - {id: 007, name: 'Lin, Ivy', manager: 010, department: sales, roles: [staff, buyer]}
      - {id: 010, name: 王芳, manager: max, department: sales, active: false}";
    assert_eq!(import(CLEAN).users.iter().map(|user| user.id.as_str()).collect::<Vec<_>>(), ["007", "010"]);
    assert_eq!(Ok(import(CLEAN)), import_all(&[("people.YML", yaml)], Missing::Keep));
}

#[test]
fn a_table_as_spreadsheets_save_it_says_the_same_as_a_clean_one() {
    let saved = [
        "\u{feff}Staff list, January;;;;;\r\n;;;;;\r\nID;Name;MANAGER;Department;Roles;Active\r\n\r\n\
         007;Lin, Ivy;010;sales;\"staff; buyer\";Yes\r\n;;;;;\r\n010;王芳;max;sales;;No\r\n\r\n",
        "sep=|\rid|name|manager|department|roles|active\r'007|Lin, Ivy|'010|sales|staff,buyer|1\r'010|王芳|max|sales|NULL|0",
        "员工花名册\n序号\t工号*\t姓名（必填）\t直属上级\t直属上级工号\t部门\t部门编号\t角色\t在职状态\n\
         1\t007\tLin, Ivy\t王芳\t010\t销售部\tsales\tstaff、buyer\t在职\n2\t010\t王芳\tMax\tmax\t销售部\tsales\t无\t离职\n",
        ",Status,Employee ID,Full Name,Reports To,Dept.,Role,\n,Active,=\"007\",\"Lin,\nIvy\",=\"010\", sales ,staff;buyer,\n\
         ,Status,Employee ID,Full Name,Reports To,Dept.,Role,\n,Terminated,010\u{a0}, \"王芳\",max,sales\n",
    ];
    let pasted = format!("```csv\n{}```\n", CLEAN.replace("007", "００７").replace("active\n", "active\n---,---\n"));
    for csv in saved.into_iter().chain([&*pasted]) {
        assert_eq!(import(csv), import(CLEAN), "{csv}");
    }
}

#[test]
fn only_the_rows_and_columns_of_the_file_change() {
    let ann = only_user("id,manager,attributes.level,attributes.badge,active\nann,,4.50,007,\nmax,,,,\n");
    assert_eq!(
        (ann.manager, ann.email.as_deref(), ann.roles.len(), ann.active),
        (None, Some("ann@example.com"), 1, true)
    );
    assert_eq!(ann.attributes.text(), r#"{"badge":"007","level":4.50,"site":"HK"}"#);
    assert_eq!(only_user("id,attributes.site\nann,\n").attributes.text(), r#"{"level":3}"#);
    assert!(import("ID,NAME,ATTRIBUTES.LEVEL\nann,Ann,0.3e1\n").is_empty());
}

#[test]
fn columns_that_mean_nothing_are_reported_and_not_stored() {
    let csv = "ID,First name,Last name,Salary,Department ID,Department name\nivy,Ivy,Lin,90000,sales,Sales\n";
    let warnings = &read(&[file("a.csv", csv)], &[]).expect("it is read")[0].warnings;
    assert_eq!(warnings, &["these columns were not stored: Salary, Department name"]);
    let expected = User { name: Some("Ivy Lin".into()), department: Some("sales".into()), ..User::new("ivy".into()) };
    assert_eq!(only_user(csv), expected);
}

#[test]
fn every_spelling_of_a_date_that_has_one_meaning_is_read() {
    let away = |day: &str| only_user(&format!("id;away_to;away_from;away_until\nann;max;{day};{day}\n")).away;
    let clean = away("2027-01-31").expect("she is away");
    let shown = [clean.from, clean.until].map(|time| time.expect("it is set").to_string());
    assert_eq!(shown, ["2027-01-31 00:00:00 UTC", "2027-02-01 00:00:00 UTC"]);
    let spellings = [
        "2027/1/31",
        "2027年1月31日",
        "20270131",
        "31.01.2027",
        "1/31/2027",
        "31-Jan-2027",
        "January 31, 2027",
        "2027-01-31 00:00:00",
    ];
    for day in spellings {
        assert_eq!(away(day).as_ref(), Some(&clean), "{day}");
    }
}

#[test]
fn a_new_department_and_its_new_head_arrive_together() {
    let files = [
        ("people.csv", "id,department\nlin,lab\n"),
        ("departments.csv", "部门编号,部门名称,负责人,上级部门\nlab,实验室,lin,sales\n"),
    ];
    let change = import_all(&files, Missing::Keep).expect("each file completes the other");
    assert_eq!((change.users.len(), change.departments[0].head.as_deref()), (1, Some("lin")));
    assert_eq!(import("id,name,head\nsales,Sales,max\n").departments[0].head.as_deref(), Some("max"));
}

#[test]
fn the_person_at_the_top_may_report_to_themselves() {
    assert!(import("id,manager\nmax,max\n").is_empty());
}

#[test]
fn a_bad_file_is_rejected_with_its_line_and_cause() {
    let long_name = format!("id,name\nivy,{}\n", "x".repeat(2000));
    let cases = [
        (
            "Title\r\n\r\nid,manager\r\n\r\nivy,anm\r\n",
            "line 5, column 1: the manager `anm` is not in the directory (did you mean `ann`?)",
        ),
        ("id,name\nivy,\"Two\nlines\"\nivy,Again\n", "line 4, column 1: `ivy` is also on line 2"),
        ("id,manager\nivy,max\nmax,0042\n", "line 3, column 1: the managers form a loop: max → 0042 → ann → max"),
        ("id,parent\nlab,sales\nsales,lab\n", "the parent departments form a loop: lab → sales → lab"),
        ("id,department\nivy,Sale\n", "did you mean `sales`?"),
        ("id,name\n42,Bo\n", "differs from the known `0042` only in leading zeros"),
        ("id,roles\nann,Staff\n", "the role `Staff` differs from the known `staff`"),
        ("id,name\nANN,Ann\n", "differs from the known `ann`"),
        ("id,name\n1.23E+11,Bo\n", "a spreadsheet has rounded an ID"),
        ("id,name\n,Bo\n", "line 2, column 1: the row has no ID"),
        ("id,name\nivy,Ivy\nExported by HR,\n", "line 3, column 1: `Exported by HR` looks like a note"),
        ("id,name\nivy,Ivy\n合计,1\n", "looks like a note or a total"),
        ("id,name\nivy,Lin, Ivy\n", "line 2, column 3: the row has more cells than the header"),
        ("id,remark\nivy,\"open\nann,\nmax,\n", "line 2, column 1: a quote is opened and never closed"),
        ("id,mangaer\nivy,ann\n", "unknown column `mangaer` (did you mean `manager`?"),
        ("ID,Employee ID\n1,ivy\n", "`ID` and `Employee ID` could both be the column `id`"),
        ("Badge,Email,Department ID\n1,a@example.com,sales\n", "no header row names a column of IDs"),
        ("", "no header row"),
        ("id,active\nivy,maybe\n", "line 2, column 2: `maybe` does not say whether"),
        ("id,permissions\nivy,approval:admn\n", "did you mean `approval:admin`?"),
        ("id,email\nann,#N/A\n", "a formula that failed"),
        ("id;attributes.limit\nann;1,500\n", "can be read in two ways"),
        ("id,away_to,away_until\nann,max,01/02/2027\n", "could be 2027-02-01 or 2027-01-02"),
        ("id,away_to,away_until\nann,max,2027-01-31 18:00\n", "a time with its offset"),
        ("id,away_to\nann,ann\n", "nobody can stand in for themselves"),
        ("id,away_until\nann,2027-01-31\n", "need a column `away_to`"),
        ("id,name\nann,A\0n\n", "line 2, column 1: a NUL character"),
        (&long_name, "has 2000 bytes; the limit is 1024"),
    ];
    for (csv, expected) in cases {
        assert_rejected(csv, expected);
    }
}

#[test]
fn people_whom_no_file_lists_are_deactivated_on_request() {
    let files = [("hr.csv", "id\nmax\nann\n"), ("accounts.yaml", "users: [{id: zed}]")];
    let [leaver] =
        import_all(&files, Missing::Deactivate).expect("an admin stays").users.try_into().expect("one leaves");
    assert_eq!((leaver.id.as_str(), leaver.name.as_deref(), leaver.active), ("0042", Some("Bo"), false));
    assert_eq!(import_all(&[("hr.csv", "id,name\n")], Missing::Deactivate), Err(Rejected::Nobody));
}

#[test]
fn an_import_cannot_leave_the_company_without_an_admin() {
    assert_rejected("id,active\nzed,no\n", "no active admin");
    assert_rejected("id,permissions\nzed,\n", "no active admin");
    assert_eq!(import_all(&[("hr.csv", "id\nmax\n")], Missing::Deactivate), Err(Rejected::NoAdmin("zed".into())));
    assert_eq!(import("id,permissions\nzed,\nmax,approval:admin\n").users.len(), 2);
}

#[test]
fn a_file_that_is_cut_off_inside_its_last_quotes_is_rejected() {
    for end in [r#""staff,seal_k"#, r#""say ""hi"""#, "\""] {
        assert_rejected(&format!("id,name,roles\nkim,Kim,{end}"), "never closed");
    }
    assert_eq!(only_user("id,roles,name\nkim,,Kim 27\"").name.as_deref(), Some("Kim 27\""));
    assert_eq!(only_user("id,roles,name\nkim,,\"Kim\"").name.as_deref(), Some("Kim"));
}

#[test]
fn a_heading_or_a_row_with_another_separator_is_not_a_person() {
    assert_rejected("id,name,status\nkim,Kim,Active\nLeavers\nann,Ann,Suspended\n", "not an ID");
    assert_rejected("id,status\nkim,Active\nann;Suspended\n", "not an ID");
}

#[test]
fn a_remark_in_a_title_can_say_whose_value_it_is() {
    let kim = only_user("Employee ID,Name (full),Email (Manager)\nkim,Kim,max\n");
    assert_eq!((kim.name.as_deref(), kim.email, kim.manager), (Some("Kim"), None, Some("max".into())));
}
