use huiqian_domain::{
    calendar::{Calendar, Span},
    time::Time,
};
use jiff::{SignedDuration, Timestamp, civil::date};

use crate::almanac::{DAY, ZONES, Zone, weekday};

const OFFICE: &str = "\
calendar: office
time_zone: Asia/Shanghai
hours: [09:00-12:00, 13:00-18:00]
holidays: [2027-01-11..2027-01-13]
make_up_days: [2027-01-09]
";

fn time(text: &str) -> Time {
    text.parse::<Timestamp>().expect("it is a time").into()
}

fn deadline(calendar: &Calendar, start: &str, span: &str) -> Time {
    calendar.after(time(start), calendar.length(Span::parse(span).expect("it is a span")))
}

#[test]
fn deadlines_pass_over_breaks_nights_weekends_and_holidays() {
    let office = Calendar::parse(OFFICE).unwrap();
    for (start, span, end) in [
        ("2027-01-04T11:30+08", "1h", "2027-01-04T13:30+08"),
        ("2027-01-04T12:30+08", "90s", "2027-01-04T13:01:30+08"),
        ("2027-01-04T09:00+08", "1d", "2027-01-04T18:00+08"),
        ("2027-01-04T20:00+08", "1d4h", "2027-01-06T14:00+08"),
        ("2027-01-08T17:00+08", "2h", "2027-01-09T10:00+08"),
        ("2027-01-09T17:00+08", "2h", "2027-01-14T10:00+08"),
        ("2027-01-15T17:00+08", "2h", "2027-01-18T10:00+08"),
    ] {
        assert_eq!(deadline(&office, start, span), time(end), "{span} from {start}");
    }
    assert_eq!(deadline(&Calendar::default(), "2027-01-08T17:00Z", "2d"), time("2027-01-10T17:00Z"));
}

#[test]
fn a_day_is_as_long_as_most_working_days_and_a_make_up_day_is_one_of_those() {
    let hours = "{mon: 9:00-17:00, tue: 9:00-17:00, wed: 9:00-17:00, thu: 8:00-20:00, fri: 9:00-12:00, sat: []}";
    let shop = format!("{{calendar: s, time_zone: UTC, hours: {hours}, make_up_days: [2027-01-15, 2027-01-16]}}");
    let shop = Calendar::parse(&shop).unwrap();
    assert_eq!(deadline(&shop, "2027-01-07T08:00Z", "1d"), time("2027-01-07T16:00Z"));
    assert_eq!(deadline(&shop, "2027-01-08T09:00Z", "1d"), time("2027-01-11T14:00Z"));
    assert_eq!(deadline(&shop, "2027-01-15T09:00Z", "1d"), time("2027-01-16T14:00Z"));
}

#[test]
fn a_night_shift_belongs_to_the_day_on_which_it_starts() {
    let plant = Calendar::parse("{calendar: p, time_zone: UTC, hours: 22:00-06:00, holidays: 2027-01-06}").unwrap();
    for (start, span, end) in [
        ("2027-01-04T02:00Z", "1h", "2027-01-04T23:00Z"),
        ("2027-01-06T02:00Z", "4h", "2027-01-06T06:00Z"),
        ("2027-01-06T02:00Z", "5h", "2027-01-07T23:00Z"),
        ("2027-01-08T22:00Z", "1d", "2027-01-09T06:00Z"),
    ] {
        assert_eq!(deadline(&plant, start, span), time(end), "{span} from {start}");
    }
}

#[test]
fn hours_that_a_make_up_day_shares_with_the_night_before_count_once() {
    let hours = "{mon: 04:00-12:00, tue: 04:00-12:00, fri: 22:00-06:00}";
    let plant = Calendar::parse(&format!("{{calendar: p, time_zone: UTC, hours: {hours}, make_up_days: 2027-01-09}}"));
    let worked = plant.unwrap().between(time("2027-01-08T00:00Z"), time("2027-01-10T00:00Z"));
    assert_eq!(worked, SignedDuration::from_hours(14));
}

#[test]
fn the_time_between_a_start_and_its_deadline_is_the_span() {
    let nights = "{calendar: n, time_zone: Europe/Berlin, days: [sat, sun], hours: [00:00-06:00, 22:00-24:00]}";
    let mixed = "{calendar: m, time_zone: Europe/Berlin, hours: {fri: 9:00-12:00, sat: 20:00-08:00}}";
    let calendars = [OFFICE, nights, mixed].map(|source| Calendar::parse(source).unwrap());
    for calendar in calendars.into_iter().chain([Calendar::default()]) {
        for step in 0..500 {
            let start = time("2027-01-01T00:00Z").plus(SignedDuration::from_mins(step * 997));
            let length = SignedDuration::from_mins(step * 31);
            let end = calendar.after(start, length);
            assert_eq!((calendar.between(start, end), calendar.between(end, start)), (length, -length));
        }
    }
}

#[test]
fn working_hours_follow_the_wall_clock_into_summer_time() {
    let berlin = Calendar::parse("{calendar: de, time_zone: Europe/Berlin, hours: 9:00-17:00}").unwrap();
    assert_eq!(deadline(&berlin, "2027-03-26T16:00+01", "2h"), time("2027-03-29T10:00+02"));
}

#[test]
fn a_day_that_the_clocks_skipped_has_no_working_hours() {
    let apia = Calendar::parse("{calendar: ws, time_zone: Pacific/Apia, hours: 9:00-17:00}").unwrap();
    assert_eq!(deadline(&apia, "2011-12-29T16:00-10", "2h"), time("2012-01-02T10:00+14"));
}

/// Walks a quarter of an hour at a time. One is worked if the furthest that the wall clock has got is in a shift.
#[test]
fn working_time_agrees_with_the_almanac_over_each_change_of_the_clocks() {
    const QUARTER: i64 = 15 * 60;
    let shifts = [0..2, 4..7, 8..10, 12..13, 14..48, 90..94, 95..96];
    let written = shifts.clone().map(|shift| {
        [shift.start, shift.end].map(|quarters| format!("{:02}:{:02}", quarters / 4, quarters % 4 * 15)).join("-")
    });
    let at = |seconds: i64| Time(seconds * 1_000_000);
    for (name, first_year) in ZONES {
        let zone = Zone::new(name, first_year);
        let file = format!("{{calendar: c, time_zone: {name}, days: [tue, thu, fri, sat, sun], hours: {written:?}}}");
        let calendar = Calendar::parse(&file).unwrap();
        for change in zone.changes() {
            let start = change - DAY;
            let (mut furthest, mut worked) = (0, SignedDuration::ZERO);
            for now in (start..change + DAY).step_by(QUARTER as usize) {
                // While an hour repeats, this stays in the last quarter before the change.
                furthest = zone.wall(now).max(furthest);
                let is_in_a_shift = shifts.iter().any(|shift| shift.contains(&(furthest % DAY / QUARTER)));
                if is_in_a_shift && ![1, 3].contains(&weekday(furthest / DAY)) {
                    worked += SignedDuration::from_secs(QUARTER);
                    assert_eq!(calendar.after(at(start), worked), at(now + QUARTER), "{name} at {}", zone.text(now));
                }
                assert_eq!(calendar.between(at(start), at(now + QUARTER)), worked, "{name} at {}", zone.text(now));
            }
        }
    }
}

#[test]
fn it_covers_the_years_whose_holidays_it_lists() {
    assert_eq!(Calendar::parse(OFFICE).unwrap().covers_until(), Some(date(2027, 12, 31)));
    assert_eq!(Calendar::parse(&format!("{OFFICE}until: 2027-06-30")).unwrap().covers_until(), Some(date(2027, 6, 30)));
    assert_eq!(Calendar::default().covers_until(), None);
}

#[test]
fn a_calendar_as_people_type_it_is_read_as_the_clean_one() {
    let typed = "\u{feff}calendar: office\r\ntime_zone: asia/shanghai\r\ndays: [Monday, TUE, wed, Thurs, fri]\r\n\
                 hours: [13:00 - 18:00, 9:00–12:00]\r\nholidays: [2027/1/11, 2027.01.12 .. 2027年1月13日]\r\n\
                 make_up_days: 9 Jan 2027\r\n";
    assert_eq!(format!("{:?}", Calendar::parse(typed).unwrap()), format!("{:?}", Calendar::parse(OFFICE).unwrap()));
}

#[test]
fn each_mistake_in_a_calendar_is_named() {
    for (good, bad, words) in [
        ("Shanghai", "Shangai", "did you mean `Asia/Shanghai`?"),
        ("13:00-", "11:00-", "overlap"),
        ("13:00-18:00", "22:00-10:00", "overlaps the next day's first"),
        ("13:00-18:00", "13:00-13:00", "expected a shift"),
        ("09:00-12:00, 13:00-18:00", "9:00-5:00", "use the 24-hour clock"),
        ("[09:00-12:00, 13:00-18:00]", "{mon: 09:00-17:00, Monday: 09:00-12:00}", "`monday` is given twice"),
        ("[09:00-12:00, 13:00-18:00]", "{mon: 09:00-17:00, fri: 09:00-09:30}", "at least an hour"),
        ("[09:00-12:00, 13:00-18:00]", "{sun: 22:00-10:00, mon: 09:00-17:00}", "overlaps the next day's first"),
        ("[09:00-12:00, 13:00-18:00]", "{mon: 09:00-17:00}\ndays: [mon]", "remove `days`"),
        ("[09:00-12:00, 13:00-18:00]", "{mon: []}", "`hours` is empty"),
        ("09:00-12:00, 13:00-18:00", "09:00-09:01", "at least an hour"),
        ("2027-01-09", "01/09/2027", "year first"),
        ("2027-01-09", "2027-01-12", "both a holiday and a make-up day"),
        ("2027-01-13", "9999-01-13", "limit"),
        ("hours:", "days: []\nhours:", "`days` is empty"),
    ] {
        let problems = Calendar::parse(&OFFICE.replace(good, bad)).unwrap_err().to_string();
        assert!(problems.contains(words), "{bad}: {problems}");
    }
}

#[test]
fn a_span_is_positive_bounded_and_unambiguous() {
    for (written, shown) in [("90s", "1m30s"), ("1.5h", "1h30m"), ("2 days", "2d"), ("366d", "366d")] {
        assert_eq!(Span::parse(written).unwrap().to_string(), shown);
    }
    for written in ["", "2", "0s", "-1h", "367d", "1M", "1mo", "1w", "1.5d", "500ms", "99999999999999999999h"] {
        assert_eq!(Span::parse(written), None, "{written}");
    }
}
