//! Compares `throng paths --dynamic` with the answers of the Grid-based Path Planning Competition.

use std::fs;

use crate::{TOLERANCE, data_files, throng};

#[test]
fn every_answer_on_a_changing_map_is_the_published_one() {
    for scenario in data_files("dynamic", "scen") {
        let name = scenario.file_name().unwrap().display();
        let text = fs::read_to_string(&scenario).unwrap();
        let queries: Vec<_> = text.lines().zip(1..).filter(|it| it.0.starts_with("Q ")).collect();
        let answers = throng(&[&"paths", &"--dynamic", &scenario]);
        assert!(!queries.is_empty(), "{name} has no queries");
        assert_eq!(answers.lines().count(), queries.len(), "{name} needs an answer for each query");

        let mut pathless = 0;
        for ((query, line), answer) in queries.iter().zip(answers.lines()) {
            let published: f64 = query.split_whitespace().last().unwrap().parse().unwrap();
            let agrees = if published < 0.0 {
                pathless += 1;
                matches!(answer, "unreachable" | "blocked")
            } else {
                answer.parse().is_ok_and(|length: f64| (length - published).abs() <= TOLERANCE)
            };
            assert!(agrees, "{name}:{line}: published {published}, ours {answer}");
        }
        println!("{name}: {} queries agree, {pathless} of them with no path", queries.len());
    }
}
