//! Prints the set of crowd figures that `THRONG_ROWS` names, as a Markdown table.

use std::process::ExitCode;

use throng_benches::{Figure, crowd_figures};

fn main() -> ExitCode {
    if !throng_benches::is_timed_run() {
        return ExitCode::SUCCESS;
    }
    match crowd_figures(&std::env::var("THRONG_ROWS").unwrap_or_default()) {
        Ok(figures) => {
            print_line("Figure", "Value");
            print_line("---", "---");
            figures.iter().for_each(print_figure);
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn print_figure(Figure { name, value }: &Figure) {
    let value = value.map_or("unknown".into(), |value| {
        format!("{value:.*}", [100.0, 10.0, 1.0].iter().filter(|&&limit| value < limit).count())
    });
    print_line(name, &value);
}

fn print_line(name: &str, value: &str) {
    println!("| {name:52} | {value:7} |");
}
