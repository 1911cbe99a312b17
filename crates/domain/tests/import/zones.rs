//! The calendars and time zones of people and departments.

use huiqian_domain::{calendar::Calendar, catalog::Catalog};

use super::*;

const PEOPLE: &str = "id,department,Time Zone,Calendar\nivy,East,,\nkim,East,europe/berlin,de\n";
const DEPARTMENTS: &str = "部门编号,部门名称,上级部门,时区,工作日历\nasia,Asia,,Asia/Shanghai,cn\neast,East,asia,,\n";

#[test]
fn a_person_without_a_calendar_or_zone_has_that_of_the_nearest_department() {
    let directory = after(&company(), &[("people.csv", PEOPLE), ("departments.csv", DEPARTMENTS)]).unwrap();
    let of = |id| {
        let user = directory.user(id).unwrap();
        (directory.calendar_of(user).map(|id| id.as_str()), directory.time_zone_of(user).and_then(|it| it.iana_name()))
    };
    assert_eq!(of("ivy"), (Some("cn"), Some("Asia/Shanghai")));
    assert_eq!(of("kim"), (Some("de"), Some("Europe/Berlin")));
    assert_eq!(of("ann"), (None, None));
}

#[test]
fn the_days_of_an_absence_are_in_the_zone_that_a_later_file_gives() {
    let people = "id,department,away_to,away_from,away_until\nivy,East,max,2027-02-01,2027-02-03\n";
    let directory = after(&company(), &[("people.csv", people), ("departments.csv", DEPARTMENTS)]).unwrap();
    let away = directory.user("ivy").unwrap().away.as_ref().unwrap();
    let shown = [away.from, away.until].map(|time| time.unwrap().to_string());
    assert_eq!(shown, ["2027-01-31 16:00:00 UTC", "2027-02-03 16:00:00 UTC"]);
}

#[test]
fn an_unknown_zone_is_refused_with_the_likely_one() {
    assert_rejected("id,time_zone\nann,Asia/Shangai\n", "line 2, column 2: expected a time zone");
    assert_rejected("id,time_zone\nann,Berlin\n", "did you mean `Europe/Berlin`?");
    assert_rejected("id,time_zone\nann,China Standard Time\n", "--column ignore=");
}

#[test]
fn an_unpublished_calendar_is_refused_with_the_likely_one() {
    let mut catalog = Catalog::default();
    catalog.put_calendar(Calendar::parse("{calendar: berlin, time_zone: UTC, hours: 9:00-17:00}").unwrap().into());
    let check =
        |csv| read(&[file("a.csv", csv)], &[]).unwrap()[0].check_calendars(&catalog).map_err(|it| it.to_string());
    assert_eq!(check("id,calendar\nann,berlin\nmax,\n"), Ok(()));
    assert_eq!(
        check("id,calendar\nann,Berlin\n").unwrap_err(),
        "a.csv: line 2, column 1: the calendar `Berlin` has not been published (did you mean `berlin`?)"
    );
    assert!(check(DEPARTMENTS).unwrap_err().contains("`cn` has not been published (publish it first"));
}
