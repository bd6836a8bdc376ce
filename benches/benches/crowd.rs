//! Prints the figures of the large crowds, each beside its aim, as a Markdown table.

use std::process::ExitCode;

use throng_benches::{Aim, Figure, crowd_figures};

fn main() -> ExitCode {
    // `cargo test --benches` leaves this flag out, and wants no timing.
    if !std::env::args().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }
    match crowd_figures() {
        Ok(figures) => {
            print_line("Figure", "Value", "Aim");
            print_line("---", "---", "---");
            figures.iter().for_each(print_figure);
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn print_figure(&Figure { name, value, aim }: &Figure) {
    let (aim, allowed) = match aim {
        Some(Aim::AtLeast(least)) => (format!("at least {least:.1}"), least..=f64::MAX),
        Some(Aim::AtMost(most)) => (format!("at most {most:.1}"), 0.0..=most),
        Some(Aim::Between(least, most)) => (format!("{least} to {most}"), least..=most),
        None => (String::new(), 0.0..=f64::MAX),
    };
    let miss = if value.is_some_and(|it| !allowed.contains(&it)) { " **missed**" } else { "" };
    let value = value.map_or("unknown".into(), |value| {
        format!("{value:.*}", [100.0, 10.0, 1.0].iter().filter(|&&limit| value < limit).count())
    });
    print_line(name, &value, &(aim + miss));
}

fn print_line(name: &str, value: &str, aim: &str) {
    println!("| {name:44} | {value:7} | {aim:24} |");
}
