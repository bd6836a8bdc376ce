//! Too slow for a debug build. They are a target of their own, as the hospital's other tests take minutes
//! to optimize.

#[path = "hospital/support.rs"]
mod support;

use self::support::*;

#[test]
#[ignore = "for a release build; `just days` runs it"]
fn five_days_of_two_hundred() {
    assert_orderly(&run_twice(200, 5 * DAY, 5 * DAY - 1000), 5);
}

#[test]
#[ignore = "for a release build; `just days` runs it"]
fn five_days_of_twenty_thousand() {
    assert_orderly(&run_twice(20_000, 5 * DAY, DAY / 3), 5);
}
