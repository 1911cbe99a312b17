//! `huiqian calendar holidays`, on events as calendar programs write them.

use std::{fs, process::Command};

use huiqian_domain::calendar::Calendar;

fn ics(events: &[&str]) -> String {
    let events: String = events.iter().map(|it| format!("BEGIN:VEVENT\n{it}\nEND:VEVENT\n")).collect();
    format!("BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR\n")
}

fn holidays(file: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().expect("a folder is made");
    fs::write(folder.path().join("a.ics"), file).expect("the file is written");
    let mut command = Command::new(env!("CARGO_BIN_EXE_huiqian"));
    command.current_dir(&folder).args("calendar holidays --year 2027 --year 2028 a.ics".split(' '));
    let output = command.output().expect("it runs");
    let text = |bytes| String::from_utf8(bytes).expect("it prints UTF-8");
    if !output.status.success() {
        return Err(text(output.stderr));
    }
    let printed = text(output.stdout);
    Calendar::parse(&format!("calendar: c\ntime_zone: UTC\nhours: 09:00-17:00{printed}")).expect("it can be published");
    Ok(printed)
}

#[test]
fn a_day_is_the_same_however_it_is_written() {
    for dates in [
        "DTSTART;VALUE=DATE:20270501",
        "DTSTART;VALUE=DATE:20270501\nDTEND;VALUE=DATE:20270502",
        "DTSTART;VALUE=DATE:20270501\nDTEND;VALUE=DATE:20270501",
        "DTSTART:20270501\nDURATION:P1D",
        "DTSTART;TZID=Asia/Shanghai:20270501T000000\nDTEND;TZID=Asia/Shanghai:20270502T000000",
        "DTSTART:20270501T000000\nDTEND:20270501T235959",
    ] {
        let file = ics(&[&format!("{dates}\nSUMMARY:May\n  Day")]);
        for file in [format!("\u{feff}{}", file.replace('\n', " \r\n")), file] {
            assert_eq!(
                holidays(&file).unwrap(),
                "\nuntil: 2027-12-31\nholidays:\n  - 2027-05-01 # May Day\n",
                "{file}"
            );
        }
    }
}

#[test]
fn events_repeat_for_as_long_as_the_file_lists_the_others() {
    let christmas = "DTSTART;VALUE=DATE:20001225\nDTEND;VALUE=DATE:20001227\nRRULE:FREQ=YEARLY\nSUMMARY:Christmas";
    let spring = "DTSTART;VALUE=DATE:20000529\nRRULE:FREQ=YEARLY;BYMONTH=5;BYDAY=-1MO\nEXDATE;VALUE=DATE:20280529\nSUMMARY:Spring";
    assert_eq!(
        holidays(&ics(&[christmas, spring])).unwrap(),
        "\nuntil: 2028-12-31\nholidays:\n  - 2027-05-31 # Spring\n  - 2027-12-25..2027-12-26 # Christmas\n  \
         - 2028-12-25..2028-12-26 # Christmas\n"
    );
    assert_eq!(
        holidays(&ics(&[christmas, "DTSTART;VALUE=DATE:20270326\nSUMMARY:Good Friday"])).unwrap(),
        "\nuntil: 2027-12-31\nholidays:\n  - 2027-03-26 # Good Friday\n  - 2027-12-25..2027-12-26 # Christmas\n"
    );
}

#[test]
fn what_is_no_day_off_does_not_become_one() {
    let file = ics(&[
        "DTSTART;VALUE=DATE:20270205\nDTEND;VALUE=DATE:20270214\nSUMMARY:春节\\nhours: 1",
        "DTSTART:20270131T090000\nDTEND:20270131T180000\nSUMMARY:春节 补班",
        "DTSTART;VALUE=DATE:20270214\nDESCRIPTION:Observance\\nTo hide observances\nSUMMARY:Valentine's Day",
        "DTSTART:20271224T120000\nDTEND:20271224T180000\nSUMMARY:Christmas Eve",
        "DTSTART;VALUE=DATE:20270601\nSTATUS:CANCELLED\nSUMMARY:Outing",
    ]);
    assert_eq!(
        holidays(&file).unwrap(),
        "\nuntil: 2027-12-31\nholidays:\n  - 2027-02-05..2027-02-13 # 春节 hours: 1\nmake_up_days:\n  - 2027-01-31 # 春节 补班\n\
         # Left out, as cancelled: 2027-06-01 Outing\n# Left out, as not a whole day: 2027-12-24 Christmas Eve\n\
         # Left out, as only an observance: 2027-02-14 Valentine's Day\n"
    );
    let marked = ics(&[
        "DTSTART;VALUE=DATE:20270101\nX-APPLE-SPECIAL-DAY:WORK-HOLIDAY\nSUMMARY:元旦",
        "DTSTART;VALUE=DATE:20270105\nSUMMARY:小寒",
    ]);
    assert!(holidays(&marked).unwrap().ends_with("元旦\n# Left out, as only an observance: 2027-01-05 小寒\n"));
}

#[test]
fn a_file_that_cannot_be_read_whole_gives_no_days() {
    let whole = ics(&["DTSTART;VALUE=DATE:20270501\nSUMMARY:May Day"]);
    for (file, cause) in [
        ("date,name\n2027-05-01,May Day\n".to_owned(), "not an iCalendar file"),
        (whole.replace("END:VCALENDAR\n", ""), "cut short"),
        (whole.repeat(2), "one whole calendar"),
        (whole.replace("20270501", "20270231"), "the dates of `May Day` cannot be read"),
        (whole.replace("2027", "2020"), "no holidays in 2027 or 2028"),
        (whole.replace("SUMMARY", "RRULE:FREQ=MINUTELY\nSUMMARY"), "repeat more than"),
    ] {
        let message = holidays(&file).expect_err(&file);
        assert!(message.contains(cause), "{message}");
    }
}
