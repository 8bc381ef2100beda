use jiff::civil::date;

use super::*;

fn read(text: &str) -> Option<DateTime> {
    Calendar::any().stamp(text)
}

fn deadlines(text: &str) -> Vec<String> {
    Calendar::any().deadlines(text).into_iter().map(puzzledrop_grading::shown_time).collect()
}

#[test]
fn one_time_reads_the_same_in_every_form() {
    for text in [
        "Mar 3, 2026 926 PM",
        "March 3, 2026 926 p.m.",
        "3 Mar 2026 926\u{202f}PM (1)",
        "Tuesday, 3 March 2026, 9:26 PM",
        "Dienstag, 3. März 2026, 21:26",
        "mardi 3 mars 2026, 21h26",
        "3 de marzo de 2026 9_26 p. m.",
        "3 mrt. 2026 2126",
        "3. maaliskuuta 2026, 21.26",
        "terça-feira, 3 de março de 2026 às 21:26",
        "dimarts, 3 de març 2026, 21:26",
        "3 Mart 2026, Salı, 21:26",
        "3. Mrz 2026 21:26 Uhr",
        "03-Mar-26 21:26",
        "вторник, 3 марта 2026, 21:26",
        "2026年 03月 3日(火曜日) 21:26",
    ] {
        assert_eq!(read(text), Some(date(2026, 3, 3).at(21, 26, 0, 0)), "{text}");
    }
}

#[test]
fn a_weekday_is_no_month_and_twelve_begins_each_half_of_the_day() {
    assert_eq!(read("martes, 7 de abril de 2026, 12:05 AM"), Some(date(2026, 4, 7).at(0, 5, 0, 0)));
    assert_eq!(read("maandag 6 juli 2026 1230 PM"), Some(date(2026, 7, 6).at(12, 30, 0, 0)));
}

#[test]
fn what_is_impossible_or_ambiguous_is_not_read() {
    for text in ["Feb 30, 2026 926 PM", "03/04/2026 21:26", "-", "Mar 3, 2026"] {
        assert_eq!(read(text), None, "{text}");
    }
}

#[test]
fn a_time_is_read_in_any_spreadsheets_form() {
    for text in [
        "2026-03-15T13:05:00",
        " 2026-03-15  13:05 ",
        "2026/3/15 13:05",
        "15.03.2026 13:05",
        "15/03/2026 13:05:00",
        "15-3-2026 13:05",
        "3/15/26 1:05 PM",
        "3/15/2026, 1:05:00\u{202f}pm",
    ] {
        assert_eq!(deadlines(text), ["2026-03-15 13:05"], "{text}");
    }
}

#[test]
fn a_date_alone_lasts_to_the_end_of_the_day() {
    assert_eq!(deadlines("2026-03-15"), ["2026-03-15 23:59:59"]);
}

#[test]
fn a_day_that_could_be_a_month_gives_both_readings() {
    assert_eq!(deadlines("3/5/2026 12:00"), ["2026-03-05 12:00", "2026-05-03 12:00"]);
    assert_eq!(deadlines("3/3/2026 12:00"), ["2026-03-03 12:00"]);
}

#[test]
fn what_is_no_time_has_no_reading() {
    for text in ["", "Friday", "2026-02-30", "2026-03-15 25:00", "46096.5", "1/2/3"] {
        assert!(deadlines(text).is_empty(), "{text}");
    }
}

#[test]
fn a_month_is_known_by_its_language_and_the_weekday_must_agree() {
    let october = Some(date(2026, 10, 3).at(21, 26, 0, 0));
    assert_eq!(read("subota, 3. listopada 2026., 21:26"), october, "Croatian");
    assert_eq!(read("wtorek, 3 listopada 2026, 21:26"), Some(date(2026, 11, 3).at(21, 26, 0, 0)), "Polish");
    assert_eq!(read("marți, 7 aprilie 2026, 21:26"), Some(date(2026, 4, 7).at(21, 26, 0, 0)), "Romanian");
    for unknown in [
        "3. listopada 2026 21:26",
        "Monday, 3 March 2026, 9:26 PM",
        "Xyzday, 3 March 2026, 21:26",
        "3 Marzipan 2026 21:26",
    ] {
        assert_eq!(read(unknown), None, "{unknown}");
    }
    let sheet = ["3. listopada 2026 21:26", "30. rujna 2026 10:00"];
    assert_eq!(Calendar::of(sheet.into_iter()).stamp(sheet[0]), october, "the other dates tell the language");
}

#[test]
fn a_time_with_a_zone_is_turned_to_the_courses_clock() {
    let new_york = Calendar::any().in_zone(TimeZone::get("America/New_York").ok().as_ref());
    for text in [
        "2026-03-04 02:26:00 UTC",
        "2026-03-04T02:26:00Z",
        "2026-03-04T02:26:00.000Z",
        "2026-03-04T03:26:00+01:00",
        "2026-03-03 18:26 -0800",
        "4 March 2026, 3:26 AM GMT+1",
        "Mar 3, 2026 9:26 PM EST",
    ] {
        assert_eq!(new_york.stamp(text), Some(date(2026, 3, 3).at(21, 26, 0, 0)), "{text}");
        assert!(matches!(Calendar::any().submission_time(text), SubmissionTime::Between(..)), "{text}");
    }
    assert_eq!(new_york.stamp("Mar 3, 2026 9:26 PM CST"), None);
}
